import type { Ask, Reply } from '../../transcript/events'
import { BackendError } from '../backend'
import type { TrackedCall } from './tracked-call'
import type { PermissionOption } from './wire'

type Options = readonly PermissionOption[]
type About = { id: string; agent: string; sessionId: string }
/** `said` is the request's own wording. */
type Request = { call: TrackedCall; options: Options; args: string; said: string }

/** Kimi Code cuts a sub-agent's command to 50 characters. */
const SUMMARY_ONLY = 'The agent sent a description of this call without its arguments, so it may do more than is shown.'

const ofKind = (options: Options, kind: string): Options => options.filter((option) => option.kind === kind)

/** Agents also put questions this way, an option an answer. `Approve` must never pick one, or mean "always". */
function isQuestion(options: Options): boolean {
  return ofKind(options, 'allow_once').length !== 1
}

export function askFor(about: About, { call, options, args, said }: Request): Ask {
  const base = { ...about, callId: call.id }
  if (!isQuestion(options)) {
    const always = ofKind(options, 'allow_always')[0]?.name
    const risk = call.isActionKnown ? undefined : SUMMARY_ONLY
    return {
      ...base,
      kind: 'approval',
      tool: call.name,
      args,
      risk,
      always,
      takesNoReason: true,
      ...(risk && { isPartial: true }),
    }
  }
  const oneOf = options.map(({ optionId, name }) => ({ const: optionId, title: name }))
  const properties = { option: { type: 'string', title: 'Your choice', oneOf } }
  const schema = { type: 'object', properties, required: ['option'] }
  if (said && !call.kind) return { ...base, kind: 'form', message: said, schema }
  // A choice that lets a call act must show the action.
  return { ...base, kind: 'form', title: call.name, message: args, schema }
}

/** Nothing for a refusal that the agent offers no one-time option for. */
export function optionFor(options: Options, reply: Reply): PermissionOption | undefined {
  if (reply.decision === 'reject') return ofKind(options, 'reject_once')[0]
  const chosen = isQuestion(options)
    ? options.find(({ optionId }) => optionId === reply.content?.option)
    : ofKind(options, reply.always ? 'allow_always' : 'allow_once')[0]
  if (!chosen) throw new BackendError('bad_reply', 'The agent did not offer that choice. Pick one of its options.')
  return chosen
}
