import type { Outcome, Usage } from '../../transcript/events'
import type { WireTokens } from './wire'

const REJECTION = 'The user rejected the tool call.'
/** The shell tool reports these as successes. */
const SHELL_FAILURE = /^(?:Error executing command:(?: exit status (\d+))?|Command timed out|Command cancelled)/

export function outcomeOf(tool: string, output: string, isError: boolean): { outcome: Outcome; exitCode?: number } {
  if (tool === 'user_prompt' && /^\{"action":"(decline|cancel)"/.test(output)) return { outcome: 'rejected' }
  if (isError) return { outcome: output.startsWith(REJECTION) ? 'rejected' : 'error' }
  if (tool !== 'shell') return { outcome: 'ok' }
  const failure = SHELL_FAILURE.exec(output)
  return failure
    ? { outcome: 'error', exitCode: failure[1] ? Number(failure[1]) : undefined }
    : { outcome: 'ok', exitCode: 0 }
}

/** `input_tokens` leaves cached input out, and a cost of 0 means that the model is unpriced. */
export function usageOf(tokens: WireTokens | null | undefined, cost: number | null | undefined): Usage | undefined {
  if (!tokens) return cost ? { cost } : undefined
  const cached = (tokens.cached_input_tokens ?? 0) + (tokens.cached_write_tokens ?? 0)
  const inputTokens = typeof tokens.input_tokens === 'number' ? tokens.input_tokens + cached : undefined
  return {
    inputTokens,
    contextTokens: inputTokens ? inputTokens + (tokens.output_tokens ?? 0) : undefined,
    outputTokens: tokens.output_tokens ?? undefined,
    cost: cost || undefined,
  }
}
