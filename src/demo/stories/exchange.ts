import type { Scenario, Turn } from '../../mock/scenario'

/** The mock finds a scenario by its prompt, so the prompts in one story must differ. */
export function exchange(prompt: string, turns: readonly Turn[]): Scenario {
  return { id: prompt, prompt, turns }
}
