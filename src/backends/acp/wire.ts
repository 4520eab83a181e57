import * as v from 'valibot'

// The parts of ACP v1 that Upshot reads: https://agentclientprotocol.com/protocol/v1/schema

const text = v.string()
const maybeText = v.nullish(v.string())
const maybeNumber = v.nullish(v.number())
const id = v.union([v.string(), v.number()])

export const Failure = v.object({ code: v.number(), message: text, data: v.optional(v.unknown()) })
export type Failure = v.InferOutput<typeof Failure>

export const Message = v.object({
  id: v.nullish(id),
  method: v.optional(text),
  params: v.optional(v.unknown()),
  result: v.optional(v.unknown()),
  error: v.nullish(Failure),
})
export type Message = v.InferOutput<typeof Message>

export const Block = v.object({
  type: text,
  text: maybeText,
  mimeType: maybeText,
  data: maybeText,
  uri: maybeText,
  name: maybeText,
  resource: v.nullish(v.object({ uri: text, text: maybeText })),
})
export type Block = v.InferOutput<typeof Block>

export const Chunk = v.object({ content: Block, messageId: maybeText, _meta: v.optional(v.unknown()) })

const CallContent = v.object({
  type: text,
  content: v.nullish(Block),
  path: maybeText,
  oldText: maybeText,
  newText: maybeText,
})
export type CallContent = v.InferOutput<typeof CallContent>

export const CallUpdate = v.object({
  toolCallId: text,
  name: maybeText,
  title: maybeText,
  kind: maybeText,
  status: maybeText,
  content: v.nullish(v.array(CallContent)),
  locations: v.nullish(v.array(v.object({ path: text }))),
  rawInput: v.optional(v.unknown()),
  rawOutput: v.optional(v.unknown()),
  _meta: v.optional(v.unknown()),
})
export type CallUpdate = v.InferOutput<typeof CallUpdate>

export const Permission = v.object({
  toolCall: CallUpdate,
  options: v.array(v.object({ optionId: text, name: text, kind: text })),
})
export type PermissionOption = v.InferOutput<typeof Permission>['options'][number]

export const Elicitation = v.object({
  message: text,
  mode: maybeText,
  toolCallId: maybeText,
  requestedSchema: v.optional(v.unknown()),
  url: maybeText,
})
export const ElicitationAnswer = v.object({ action: text })
export const Compaction = v.object({
  compactionId: text,
  status: maybeText,
  summary: v.nullish(v.array(Block)),
  content: v.nullish(Block),
  error: maybeText,
})

export const PermissionAnswer = v.object({ outcome: v.object({ optionId: maybeText }) })
export const CancelRequest = v.object({ requestId: id })
export const Prompt = v.object({ prompt: v.array(Block) })
export const Notification = v.object({ update: v.looseObject({ sessionUpdate: text }) })
export type Update = v.InferOutput<typeof Notification>['update']

export const Plan = v.object({
  entries: v.array(
    v.object({ content: text, status: v.fallback(v.picklist(['pending', 'in_progress', 'completed']), 'pending') }),
  ),
})
export const Notice = v.object({
  severity: v.fallback(v.picklist(['info', 'warning', 'error']), 'info'),
  title: text,
  description: maybeText,
})
export const UsageUpdate = v.object({
  used: maybeNumber,
  size: maybeNumber,
  cost: v.nullish(v.object({ amount: v.number(), currency: text })),
})
export const Stop = v.object({
  stopReason: text,
  usage: v.fallback(v.nullish(v.object({ inputTokens: v.number(), outputTokens: v.number() })), undefined),
})

const value = v.object({ value: text, name: text, description: maybeText })
const ConfigOption = v.object({
  id: text,
  name: text,
  description: maybeText,
  category: maybeText,
  currentValue: v.unknown(),
  options: v.nullish(v.array(v.union([value, v.object({ options: v.array(value) })]))),
})
const named = { name: text, description: maybeText }

/** What the replies about a session, and the updates to it, can say of its settings and commands. */
export const SessionState = v.object({
  configOptions: v.nullish(v.array(ConfigOption)),
  modes: v.nullish(v.object({ currentModeId: text, availableModes: v.array(v.object({ id: text, ...named })) })),
  models: v.nullish(
    v.object({ currentModelId: text, availableModels: v.array(v.object({ modelId: text, ...named })) }),
  ),
  currentModeId: maybeText,
  availableCommands: v.nullish(v.array(v.object({ ...named, input: v.nullish(v.object({ hint: maybeText })) }))),
})
export type SessionState = v.InferOutput<typeof SessionState>

export const OfSession = v.object({ sessionId: text })

export const SessionList = v.object({
  sessions: v.array(v.object({ sessionId: text, cwd: text, title: maybeText, updatedAt: maybeText })),
  nextCursor: maybeText,
})

const AuthMethod = v.object({
  id: maybeText,
  ...named,
  type: maybeText,
  args: v.nullish(v.array(text)),
  env: v.nullish(v.record(text, text)),
})
export type AuthMethod = v.InferOutput<typeof AuthMethod>

const capability = v.nullish(v.object({}))
export const Greeting = v.object({
  protocolVersion: v.number(),
  agentInfo: v.nullish(v.object({ name: text, title: maybeText })),
  authMethods: v.nullish(v.array(AuthMethod)),
  agentCapabilities: v.nullish(
    v.object({
      loadSession: v.nullish(v.boolean()),
      promptCapabilities: v.nullish(v.object({ image: v.nullish(v.boolean()) })),
      mcpCapabilities: v.nullish(v.object({ http: v.nullish(v.boolean()) })),
      sessionCapabilities: v.nullish(
        v.object({ list: capability, resume: capability, delete: capability, close: capability, fork: capability }),
      ),
    }),
  ),
})
export type Greeting = v.InferOutput<typeof Greeting>

export function agentName(greeting?: Greeting): string {
  return greeting?.agentInfo?.title || greeting?.agentInfo?.name || 'agent'
}
