import type { FileRules } from '../transcript/attachments'
import type { AgentEvent, Ask, Attachment, Reply } from '../transcript/events'
import type { Exchange } from '../transcript/model'
import type { ClientSide } from './client-side'

/** One frame as the backend sent it. `event` and `id` are the fields of a server-sent event. */
export type WireFrame = { event?: string; id?: string; data: string }

/** A frame is logged before the events decoded from it. `events` counts them, and is absent if there are none. */
export type Frame = WireFrame & { type: 'frame'; at: number; events?: number }

/** A frame or an event, as a conversation's log holds them. */
export type Entry = AgentEvent | Frame

export type Choice = { id: string; name?: string; description?: string }
/** Something that can be chosen anew for each prompt, such as the model. `value` is what the backend would use now. */
export type Setting = {
  id: string
  name: string
  description?: string
  value?: string
  options: Choice[]
}
/**
 * A prompt that starts with a slash and its name. `hint` says what follows. A `template` is sent in its place, with
 * `{{args}}` for the rest of the prompt and `{{1}}` for its first word. One with a `problem` cannot be used here.
 */
export type Command = { name: string; description?: string; hint?: string; template?: string; problem?: string }
export type Offer = {
  settings: Setting[]
  commands: Command[]
  files?: FileRules
  /** The agent may still announce its commands, so it is worth asking again. */
  isIncomplete?: boolean
  /** It is the same for every conversation, and no run changes it. */
  isFixed?: boolean
  /** The agent has turned out not to do what the adapter's `fork` needs. */
  cannotFork?: boolean
}
export type Settings = Readonly<Record<string, string>>

export type SessionSummary = { id: string; title: string; createdAt: number; cwd?: string; agent?: string }

/** A file in the agent's folder that a prompt mentions. */
export type FileLink = { name: string; uri: string }

export type RunInput = {
  sessionId: string
  /** The exchange's prompt. */
  text: string
  files?: readonly Attachment[]
  links?: readonly FileLink[]
  agent?: string
  cwd?: string
  /** All that has been chosen in this conversation, and the part that was chosen with this prompt. */
  settings?: { all: Settings; changed: Settings }
  /** For a backend with `buildHistory`: the conversation so far. This exchange is the last. */
  past?: readonly PastExchange[]
  /** Present when the last run ended on asks, and this request carries their replies in place of a prompt. */
  resume?: Resume
  /** The conversation's latest bookmark, from any earlier request. */
  bookmark?: string
  /** The agent has worked in this session before. */
  hasPast?: boolean
  /** The caller rejoins a lost stream, so it is worth a request to find out whether the server allows that. */
  willRejoin?: boolean
  client?: ClientSide
  /** The backend has started this run by itself, so the adapter sends nothing and only follows it. */
  hasStarted?: boolean
}

/** `seen` holds the events that the lost request has given so far. */
export type RejoinInput = RunInput & { bookmark: string; seen: readonly AgentEvent[] }

export type Resume = {
  /** What was typed into each form, by the id of its ask. The history has only the decisions. */
  forms: Readonly<Record<string, Record<string, unknown>>>
  /** The names of the calls that waited, by id. */
  openCalls: Map<string, string>
  /** The asks that the last run ended on. A form's reply has its content. */
  answers: readonly { ask: Ask; reply: Reply }[]
}

/** An exchange as an adapter needs it for its next request. */
export type PastExchange = {
  prompt: { text: string; files?: readonly Attachment[] }
  /** What the agent said and did, as JSON in the protocol's own shape. */
  reply?: { protocol: string; data: unknown }
  hasWork?: boolean
  hasFailed?: boolean
}

/** Folds the frames and events of one exchange into its `reply`. */
export type HistoryBuilder = { push(entry: Entry): void; save(): PastExchange['reply'] }

/** Only `check` and `run` are required. The page offers whatever else is there. */
export type Backend = {
  /** Empty while it is not known. */
  readonly protocol: string
  /** The agent runs on this machine, in whichever folder it is given. False for an isolated one, whose folder is fixed. */
  readonly runsHere?: boolean
  /** The folder that such an agent works in unless it is given another. */
  readonly home?: string
  /** Rejects if the backend cannot be used. It starts no run. If the check is inconclusive, it resolves with the reason. */
  check(): Promise<string | void>
  /**
   * Yields everything but the prompt, and closes with an `end` event or a `BackendError`. After an end of the kind
   * `waiting` it is called again with `resume`, once every ask has its reply.
   */
  run(input: RunInput, signal: AbortSignal): AsyncIterable<Entry>
  /**
   * Goes on with a run that has given a bookmark. It starts with a `connection` event, which says whether the events
   * in `seen` come again. A `BackendError` with the code `gone` means that trying again cannot help.
   */
  rejoin?(input: RejoinInput, signal: AbortSignal): AsyncIterable<Entry>
  /**
   * Cancels a run that would continue after its connection closes. There is no bookmark if the run has not given one
   * yet.
   */
  cancel?(sessionId: string, bookmark?: string): Promise<void>
  /** For a protocol whose client keeps the history. The builder goes on from the last of these exchanges. */
  buildHistory?(past: readonly PastExchange[], sessionId: string): HistoryBuilder
  /** For an ask inside a run. Resolves once the backend has taken the reply. */
  reply?(sessionId: string, ask: Ask, reply: Reply): Promise<void>
  /**
   * Gives a message to the live run, whose stream then shows it as a prompt from `steer`. The adapter calls
   * `onHandedOver` once the backend holds the message and would still read it in a later run.
   */
  steer?(sessionId: string, text: string, onHandedOver?: () => void): Promise<void>
  /** A new session with the exchanges of these prompts, and nothing later. A backend with no `create` needs none. */
  fork?(sessionId: string, earlierPrompts: readonly string[], cwd?: string): Promise<{ id: string }>
  /** The prompt of a run that the backend has started by itself and that `events` lack. It is polled, so it must be cheap. */
  findOwnRun?(sessionId: string, events: readonly AgentEvent[]): Promise<string | undefined>
  /** After a clean end: the events that correct or complete what was streamed. */
  reconcile?(sessionId: string, exchange: Exchange, signal: AbortSignal): Promise<AgentEvent[]>
  /** The ways to log in that the agent carries out by itself. */
  logins?(): Promise<Choice[]>
  /** Resolves once the agent is logged in, or earlier with a page that the person must open. */
  logIn?(method: string): Promise<{ url?: string; message?: string }>
  agents?(): Promise<Choice[]>
  /** The settings, commands and file types on offer. Without a session, those of a new session. */
  offer?(about: { sessionId?: string; agent?: string; cwd?: string; settings?: Settings }): Promise<Offer>
  create?(options: { title: string; cwd?: string }, signal?: AbortSignal): Promise<{ id: string; cwd?: string }>
  list?(): Promise<SessionSummary[]>
  /** The stored exchanges that come after the prompts that the caller already has. */
  load?(sessionId: string, knownPrompts: readonly string[]): Promise<AgentEvent[]>
  /** Whether any client has a run in the session. */
  isRunning?(sessionId: string): Promise<boolean>
  rename?(sessionId: string, title: string): Promise<void>
  /** Frees a deleted conversation's open resources. The backend keeps the session's history. */
  release?(sessionId: string): Promise<void>
  /** Stops any process or connection that the adapter has started. */
  close?(): Promise<void>
}

export type Fetch = (url: string, init: RequestInit) => Promise<Response>

/** What `[[backends]]` can add to a request. */
export type Extras = {
  system?: string
  /** Merged into each prompt's body. Its texts may hold placeholders, such as `{{prompt}}`. */
  body?: Record<string, unknown>
  /** For a person's own endpoint: the request's method, the path to the text in a frame, and the end marker. */
  method?: string
  textPath?: string
  endMarker?: string
}

export type BackendOptions = Extras & {
  url: string
  /** With its `?`. It follows the path of every request. */
  query?: string
  fetch: Fetch
  now: () => number
  headers?: Record<string, string>
  /** The headers that the protocol itself requires. Unlike `headers`, they hold no secret. */
  protocolHeaders?: Record<string, string>
  model?: string
  /** Called for each protocol violation by the server. */
  onViolation?: (what: string) => void
}

export function withFrame({ event, id, data }: WireFrame, at: number, events: readonly AgentEvent[]): Entry[] {
  return [{ type: 'frame', at, event, id, data, events: events.length || undefined }, ...events]
}

/** Its message names the cause and what to do, and is fit to show as it is. */
export class BackendError extends Error {
  readonly code: string
  /** The backend's own text, where the message has only its gist. */
  readonly raw?: string

  constructor(code: string, message: string, raw?: string) {
    super(message)
    this.code = code
    this.raw = raw
  }
}

/** The innermost cause, because `fetch` wraps the useful error in "fetch failed". */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError && error.errors.length > 0) return causeOf(error.errors[0])
  if (!(error instanceof Error)) return String(error)
  return error.cause === undefined ? error.message : causeOf(error.cause)
}
