import * as v from 'valibot'
import { type AgentEvent, HOOK_EVENTS, type Reply } from '../../transcript/events'

const text = v.string()
const maybeText = v.optional(v.string())
const maybeNumber = v.optional(v.number())
const spent = v.object({
  inputTokens: maybeNumber,
  outputTokens: maybeNumber,
  cost: maybeNumber,
  contextTokens: maybeNumber,
  contextLimit: maybeNumber,
})
const usage = v.optional(spent)

export const ReplySchema: v.GenericSchema<unknown, Reply> = v.variant('decision', [
  v.object({
    decision: v.literal('approve'),
    content: v.optional(v.record(text, v.unknown())),
    always: v.optional(v.boolean()),
  }),
  v.object({ decision: v.literal('reject'), reason: maybeText, stop: v.optional(v.boolean()) }),
])

export const FilesSchema = v.optional(v.array(v.object({ id: text, name: text, mediaType: text, size: v.number() })))

const about = { id: text, agent: maybeText, sessionId: maybeText, callId: maybeText }
const ask = v.variant('kind', [
  v.object({
    ...about,
    kind: v.literal('approval'),
    tool: text,
    args: text,
    message: maybeText,
    risk: maybeText,
    always: maybeText,
    takesNoReason: v.optional(v.boolean()),
    isPartial: v.optional(v.boolean()),
  }),
  v.object({ ...about, kind: v.literal('limit'), iterations: maybeNumber }),
  v.object({ ...about, kind: v.literal('form'), message: text, title: maybeText, schema: v.optional(v.unknown()) }),
  v.object({ ...about, kind: v.literal('url'), message: text, url: maybeText, declineOnly: v.optional(v.boolean()) }),
])

const report = v.object({
  id: text,
  event: v.picklist(HOOK_EVENTS),
  name: text,
  status: v.picklist(['running', 'passed', 'blocked', 'stopped', 'failed', 'interrupted']),
  text: maybeText,
  stderr: maybeText,
  folder: maybeText,
  unsent: v.optional(v.picklist(['limit', 'overtaken', 'stopped', 'failed'])),
  decision: v.optional(v.picklist(['allow', 'ask'])),
  message: maybeText,
  context: maybeText,
  askId: maybeText,
})

const FIELDS = {
  hook: { ago: v.number(), report },
  prompt: {
    index: maybeNumber,
    text,
    from: v.picklist(['user', 'steer', 'hook']),
    cwd: maybeText,
    key: maybeText,
    readBy: maybeText,
    files: FilesSchema,
  },
  session: { id: text, agent: text, parentId: maybeText, parentCallId: maybeText },
  text: { sessionId: text, delta: text, offset: maybeNumber },
  reasoning: { sessionId: text, delta: text },
  call: {
    sessionId: text,
    id: text,
    name: maybeText,
    kind: v.optional(v.picklist(['read', 'edit', 'delete', 'search', 'execute', 'fetch'])),
    isControl: v.optional(v.boolean()),
    argsDelta: text,
  },
  finish: { sessionId: text, reason: text, signal: maybeText, usage },
  usage: { sessionId: text, usage: spent },
  source: { title: text, url: maybeText, mediaType: maybeText },
  data: { name: text, id: maybeText, value: v.optional(v.unknown()), isTransient: v.optional(v.boolean()) },
  state: { value: v.optional(v.unknown()) },
  phase: { sessionId: text, isCommentary: v.boolean() },
  bookmark: { value: text },
  connection: { isLost: v.boolean(), replays: v.optional(v.boolean()) },
  execute: { callId: text, args: maybeText },
  output: { callId: text, delta: text },
  result: {
    callId: text,
    output: text,
    outcome: v.picklist(['ok', 'error', 'rejected', 'not_run', 'unreported']),
    exitCode: maybeNumber,
    byClient: v.optional(v.boolean()),
    images: v.optional(v.array(v.object({ mediaType: text, data: text, id: maybeText }))),
  },
  ask: { ask },
  reply: {
    askId: text,
    reply: ReplySchema,
    auto: v.optional(v.boolean()),
    by: v.optional(v.object({ kind: v.picklist(['rule', 'hook', 'unattended']), name: maybeText })),
  },
  augment: { text },
  withdraw: { askId: text },
  revise: { sessionId: text, text, moved: v.optional(v.boolean()) },
  discard: { sessionId: text, only: v.optional(v.literal('reasoning')) },
  retract: { callId: text },
  move: { callId: text, sessionId: text, turn: v.number() },
  compaction: { sessionId: text, summary: text, usage },
  title: { text },
  plan: { entries: v.array(v.object({ text, status: v.picklist(['pending', 'active', 'done']) })) },
  notice: { level: v.picklist(['info', 'warning', 'error']), text, sessionId: maybeText },
  end: {
    kind: v.picklist(['done', 'waiting', 'rejected', 'cancelled', 'failed', 'disconnected']),
    code: maybeText,
    message: maybeText,
    raw: maybeText,
  },
} satisfies {
  [Type in AgentEvent['type']]: Record<Exclude<keyof (AgentEvent & { type: Type }), 'at' | 'type'>, v.GenericSchema>
}

/** By type. The `satisfies` above fails the build when an event gains a type or a field that is not checked here. */
export const EVENT_SCHEMAS = new Map(
  Object.entries(FIELDS).map(([type, fields]) => [
    type,
    v.object({ at: v.number(), type: v.literal(type), ...fields }) as v.GenericSchema<
      unknown,
      unknown
    > as v.GenericSchema<unknown, AgentEvent>,
  ]),
)
