import { type Clock, systemClock } from '../clock'
import { randomId } from '../random-id'
import type { Scenario } from '../scenario'
import { SCENARIOS } from '../scenarios/catalog'

export const MODEL = 'scripted'

export type Settings = {
  readonly scenarios: readonly Scenario[]
  /** 1 is lifelike, and Infinity never waits. */
  readonly speed: number
  readonly token?: string
  readonly clock: Clock
  readonly newId: () => string
}

export function withDefaults({
  scenarios = SCENARIOS,
  speed = 1,
  token,
  clock = systemClock,
  newId = randomId,
}: Partial<Settings>): Settings {
  return { scenarios, speed, token, clock, newId }
}
