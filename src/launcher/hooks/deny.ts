import * as v from 'valibot'
import type { HookOutcome } from '../../transcript/events'

/** How much of a hook's output is kept. The rest is read and dropped. */
export const KEPT_BYTES = 64 * 1024

const Deny = v.object({
  hookSpecificOutput: v.object({
    permissionDecision: v.literal('deny'),
    permissionDecisionReason: v.fallback(v.string(), ''),
  }),
})

/** Kimi's deny JSON blocks, and any other output passes. */
export function verdictIn(output: string): HookOutcome {
  try {
    return {
      status: 'blocked',
      text: v.parse(Deny, JSON.parse(output.trim())).hookSpecificOutput.permissionDecisionReason,
    }
  } catch {
    // Passing a deny that is cut or malformed in silence would let an answer through unnoticed.
    const meant = /"permissionDecision"\s*:\s*"deny"/.test(output)
    return meant
      ? { status: 'failed', text: 'Its output mentions a deny, but is not the deny JSON alone and whole.' }
      : { status: 'passed' }
  }
}
