import * as v from 'valibot'
import type { HookOutcome } from '../../transcript/events'
import { Excerpt } from './excerpt'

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
    const reason = new Excerpt(KEPT_BYTES)
    reason.add(Buffer.from(v.parse(Deny, JSON.parse(output.trim())).hookSpecificOutput.permissionDecisionReason))
    return { status: 'blocked', text: reason.toString() }
  } catch {
    // Passing a deny that is cut or malformed in silence would let an answer through unnoticed.
    const meant = /"permissionDecision"\s*:\s*"deny"|"decision"\s*:\s*"block"/.test(output)
    return meant
      ? { status: 'failed', text: 'Its output mentions a deny, but is not the deny JSON alone and whole.' }
      : { status: 'passed' }
  }
}
