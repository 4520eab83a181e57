import type { Scenario, Turn } from '../../mock/scenario'

/** The mock finds a scenario by its prompt, so no two in one story may share theirs. */
export function exchange(prompt: string, turns: readonly Turn[]): Scenario {
  return { id: prompt, prompt, turns }
}
