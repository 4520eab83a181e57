import { estimateTokens } from '../estimate-tokens'
import type { Turn } from '../scenario'
import type { Tokens } from './voice'

export type Meter = {
  /** Adds to what the model reads in its next turn. */
  read(text: string): void
  charge(turn: Turn, written: string): void
  /** The tokens that were reported since the last call, if any. */
  take(): Tokens | undefined
}

export function createMeter(prompt: string): Meter {
  let context = estimateTokens(prompt)
  let total: Tokens | undefined
  return {
    read(text) {
      context += estimateTokens(text)
    },
    charge(turn, written) {
      const { input, output } = turn.usage ?? { input: context, output: estimateTokens(written) }
      context += output
      if (turn.finish !== null) total = { input: (total?.input ?? 0) + input, output: (total?.output ?? 0) + output }
    },
    take() {
      const taken = total
      total = undefined
      return taken
    },
  }
}
