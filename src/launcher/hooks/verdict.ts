import { jsonIn, recordOf } from '../../backends/fields'
import type { HookEvent, HookOutcome } from '../../transcript/events'
import { Excerpt } from './excerpt'

/* Reads a hook's output by Kimi's contract and by Claude Code's: https://code.claude.com/docs/en/hooks */

/** How much of a hook's output is kept. The rest is read and dropped. */
export const KEPT_BYTES = 64 * 1024
/** How much of the output is searched for a verdict. */
export const VERDICT_BYTES = 2 * 1024 * 1024

const MENTIONS_A_VERDICT =
  /"(permissionDecision|behavior)"\s*:\s*"(deny|ask)"|"decision"\s*:\s*"block"|"continue"\s*:\s*false|"(hookSpecificOutput|systemMessage)"\s*:/
const KNOWN_SPECIFICS = [
  'hookEventName',
  'permissionDecision',
  'permissionDecisionReason',
  'additionalContext',
  'decision',
  'suppressOriginalPrompt',
]
const TAKES_CONTEXT: readonly HookEvent[] = ['Stop', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse']

type Fields = Record<string, unknown>

function kept(value: unknown): string | undefined {
  if (typeof value !== 'string' || !value.trim()) return undefined
  const excerpt = new Excerpt(KEPT_BYTES)
  excerpt.add(Buffer.from(value))
  return excerpt.toString()
}

const isPermission = (event: HookEvent): boolean => event === 'PreToolUse' || event === 'PermissionRequest'
const keysSet = (fields: Fields): string[] =>
  Object.keys(fields).filter((key) => fields[key] !== null && fields[key] !== false)

/** The parts of the output that ask for something which Upshot cannot do for this event. */
function unhonouredIn(top: Fields, specific: Fields, decision: Fields, event: HookEvent): string[] {
  const outside = (name: string, value: unknown, known: readonly string[]): string[] =>
    value === undefined || value === null || known.includes(value as string)
      ? []
      : [`${name}: ${JSON.stringify(value)}`]
  return [
    ...keysSet(top).filter((key) =>
      ['async', 'terminalSequence', 'permissionDecision', 'additionalContext'].includes(key),
    ),
    ...keysSet(specific).filter((key) => !KNOWN_SPECIFICS.includes(key)),
    ...keysSet(decision).filter((key) => !['behavior', 'message', 'interrupt'].includes(key)),
    ...(specific.additionalContext && !TAKES_CONTEXT.includes(event) ? ['additionalContext'] : []),
    ...(typeof specific.decision === 'string' ? outside('hookSpecificOutput.decision', specific.decision, []) : []),
    ...outside('decision', top.decision, isPermission(event) ? ['block', 'approve'] : ['block', 'approve', 'allow']),
    ...outside(
      'permissionDecision',
      specific.permissionDecision,
      isPermission(event) ? ['allow', 'deny', 'ask'] : ['allow', 'deny'],
    ),
    ...outside('behavior', decision.behavior, isPermission(event) ? ['allow', 'deny', 'ask'] : ['deny']),
  ]
}

function outcomeOf(top: Fields, specific: Fields, decision: Fields, event: HookEvent): HookOutcome {
  const words = [specific.permissionDecision, decision.behavior, top.decision]
  const text = kept(specific.permissionDecisionReason) ?? kept(decision.message) ?? kept(top.reason)
  const context = TAKES_CONTEXT.includes(event) ? kept(specific.additionalContext) : undefined
  const isDenied = words.slice(0, 2).includes('deny') || top.decision === 'block'
  if (top.continue === false || (isDenied && decision.interrupt === true))
    return { status: 'stopped', text: kept(top.stopReason) ?? text }
  // The only way to give context to an agent that has stopped is to send it back to work.
  if (event === 'Stop' && (isDenied || context))
    return { status: 'blocked', text: [text, context].filter(Boolean).join('\n\n') }
  if (isDenied) return { status: 'blocked', text, context }
  if (!isPermission(event)) return { status: 'passed', context }
  const isAllowed = words.includes('allow') || words.includes('approve')
  return { status: 'passed', text, context, decision: words.includes('ask') ? 'ask' : isAllowed ? 'allow' : undefined }
}

/** The outcome of a hook that exited with 0, or answered 2xx. */
export function verdictIn(output: string, event: HookEvent): HookOutcome {
  const json = jsonIn(output.trim())
  if (typeof json !== 'object' || json === null || Array.isArray(json)) {
    // Passing a verdict that is cut or malformed in silence would let an answer or a call through unnoticed.
    if (MENTIONS_A_VERDICT.test(output))
      return { status: 'failed', text: 'Its output mentions a verdict, but is not that JSON alone and whole.' }
    return { status: 'passed', context: event === 'UserPromptSubmit' ? kept(output) : undefined }
  }
  const top = recordOf(json)
  const specific = recordOf(top.hookSpecificOutput)
  const decision = recordOf(specific.decision)
  const outcome = outcomeOf(top, specific, decision, event)
  const message = kept(top.systemMessage)
  const unhonoured = unhonouredIn(top, specific, decision, event)
  if (unhonoured.length === 0) return { ...outcome, message }
  const complaint = kept(`Upshot cannot honour this part of its output: ${unhonoured.join(', ')}.`)
  return outcome.status === 'passed'
    ? { status: 'failed', text: complaint, context: outcome.context, message }
    : { ...outcome, message: [message, complaint].filter(Boolean).join('\n') }
}
