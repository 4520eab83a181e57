import * as v from 'valibot'
import type { HookOutcome } from '../../transcript/events'
import { Excerpt } from './excerpt'

/** How much of a hook's output is kept. The rest is read and dropped. */
export const KEPT_BYTES = 64 * 1024
/** How much of the output is searched for a verdict. */
export const VERDICT_BYTES = 2 * 1024 * 1024

const reasonText = v.fallback(v.string(), '')
const Deny = v.union([
  v.pipe(
    v.object({
      hookSpecificOutput: v.object({ permissionDecision: v.literal('deny'), permissionDecisionReason: reasonText }),
    }),
    v.transform((deny) => deny.hookSpecificOutput.permissionDecisionReason),
  ),
  v.pipe(
    v.object({ decision: v.literal('block'), reason: reasonText }),
    v.transform((block) => block.reason),
  ),
])

/** Kimi's deny JSON and Claude Code's block JSON both block, and any other output passes. */
export function verdictIn(output: string): HookOutcome {
  try {
    const reason = new Excerpt(KEPT_BYTES)
    reason.add(Buffer.from(v.parse(Deny, JSON.parse(output.trim()))))
    return { status: 'blocked', text: reason.toString() }
  } catch {
    // Passing a deny that is cut or malformed in silence would let an answer through unnoticed.
    const meant = /"permissionDecision"\s*:\s*"deny"|"decision"\s*:\s*"block"/.test(output)
    return meant
      ? { status: 'failed', text: 'Its output mentions a deny, but is not the deny JSON alone and whole.' }
      : { status: 'passed' }
  }
}
