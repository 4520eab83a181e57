import type { Protocol } from '../backends/protocols'
import type { StopPayload } from '../transcript/stop-payload'

/** A tool that runs in the page. */
export type Tool = {
  /** Tells the model when to use the tool. */
  description: string
  /** A JSON Schema for the arguments. By default the tool takes none. */
  parameters?: object
  /** What it returns or throws goes to the agent. `args` come from the model, so check them. `signal` aborts on Stop. */
  // oxlint-disable-next-line typescript/no-explicit-any -- the caller declares the shape, which only the schema knows
  run: (args: any, context: { signal: AbortSignal }) => unknown
}

/** A conversation as JSON. Store it as it is: only `version` is documented, and every later release can open it. */
export type SavedConversation = { version: 1 } & Record<string, unknown>

/** A value, or a function that gives it before each request. */
export type PerRequest<Value> = Value | (() => Value | Promise<Value>)

/** The options of `useAgentChat`, which are also props of `Chat`. A request uses their latest values. */
export type AgentChatOptions<State = unknown> = {
  /** The agent's endpoint. It may be relative to the page. */
  url: string
  /** Without it, the protocol is detected. */
  protocol?: Protocol
  /** Added to each request. */
  headers?: PerRequest<Record<string, string> | Headers>
  /** Fields that are added to each JSON request. They replace Upshot's fields of the same name. */
  body?: PerRequest<Record<string, unknown>>
  /** Used in place of the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>
  /** The model, on protocols that name one. */
  model?: string
  /** The agent, on servers that have several. */
  agent?: string
  /** Tools that run in the page, by name. */
  tools?: Record<string, Tool>
  /** The first value of AG-UI's shared state. It is read once. */
  initialState?: State
  /** A conversation from `onSave` or `save()` to continue. It is read once. */
  initialConversation?: SavedConversation
  /** Keeps the conversation in `localStorage` under this key. It is read once. Without it, nothing is stored. */
  storageKey?: string
  /** Called once for each exchange when it ends, whether it succeeded or not. */
  onStop?: (payload: StopPayload) => void
  /** Called with the whole conversation when a prompt is sent, an ask waits, an exchange ends or the state is set. */
  onSave?: (conversation: SavedConversation) => void
}
