/** `stop`, `tool_calls`, `length` and `refusal` carry meaning. Any other word, or none, just closes the turn. */
export type FinishReason = string

/** One turn's usage. `cost` is in US dollars, and absent when the model is unpriced. */
export type Usage = {
  inputTokens?: number
  outputTokens?: number
  cost?: number
  /** How full the session's context is after this turn. Unlike the other counts, it must not be summed. */
  contextTokens?: number
  contextLimit?: number
}

/** An image in a call's result. `data` is in base64. It is empty for a large one, which is stored apart under `id`. */
export type Picture = { mediaType: string; data: string; id?: string }

type Approval = {
  kind: 'approval'
  tool: string
  args: string
  message?: string
  risk?: string
  /** The backend's label for approving such calls from now on, if it can. */
  always?: string
  /** The protocol has no place for the reason of a rejection. */
  takesNoReason?: boolean
  /** The agent has not sent the whole call, so no rule may allow it. */
  isPartial?: boolean
}

export type Ask = { id: string; agent?: string; sessionId?: string; callId?: string } & (
  | Approval
  | { kind: 'limit'; iterations?: number }
  | { kind: 'form'; message: string; title?: string; schema?: unknown }
  | { kind: 'url'; message: string; url?: string; declineOnly?: boolean }
)

export type Reply =
  | { decision: 'approve'; content?: Record<string, unknown>; always?: boolean }
  | { decision: 'reject'; reason?: string; stop?: boolean }

/** What answered an ask in the person's place. `name` is the rule or the hook. `unattended` is a script with no terminal. */
export type Decider = { kind: 'rule' | 'hook' | 'unattended'; name?: string }

/** What a call does, where the backend says so. */
export type CallKind = 'read' | 'edit' | 'delete' | 'search' | 'execute' | 'fetch'
export type PlanEntry = { text: string; status: 'pending' | 'active' | 'done' }

/** `not_run` is a call that was left to a client with such a tool. `unreported` is one that the agent went on from, with no word of its result. */
export type Outcome = 'ok' | 'error' | 'rejected' | 'not_run' | 'unreported'

/** What an answer cites or, with a `mediaType`, a file that comes with it. */
export type Source = { title: string; url?: string; mediaType?: string }

/**
 * Structured data that comes with a reply, such as an AI SDK `data-NAME` part. A later part with the same name and id
 * replaces it. A transient part is shown only until its exchange ends.
 */
export type DataPart = { name: string; id?: string; value?: unknown; isTransient?: boolean }

/** A file sent with a prompt. Its bytes are in the log under `id`, and only an adapter is given them, as `data` in base64. */
export type Attachment = { id: string; name: string; mediaType: string; size: number; data?: string }

export type NoticeLevel = 'info' | 'warning' | 'error'

export type End = {
  kind: 'done' | 'waiting' | 'rejected' | 'cancelled' | 'failed' | 'disconnected'
  /** The backend's own name for a failure. */
  code?: string
  message?: string
  /** The backend's raw words, where `message` is only their gist. */
  raw?: string
}

export const HOOK_EVENTS = [
  'Stop',
  'StopFailure',
  'SubagentStop',
  'Notification',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
] as const
export type HookEvent = (typeof HOOK_EVENTS)[number]

export type HookOutcome = {
  /** `stopped` is a hook that told the agent not to continue. */
  status: 'passed' | 'blocked' | 'stopped' | 'failed' | 'interrupted'
  /** The reason for the verdict, or what went wrong. */
  text?: string
  stderr?: string
  /** Where a command ran. */
  folder?: string
  /** What a permission hook that passed wants done with the call. */
  decision?: 'allow' | 'ask'
  /** A message for the person. */
  message?: string
  /** Text for the agent, which goes with its next prompt. */
  context?: string
}

/** One run of one hook. A later report with the same id replaces an earlier one. */
export type HookReport = Omit<HookOutcome, 'status'> & {
  id: string
  event: HookEvent
  name: string
  status: HookOutcome['status'] | 'running'
  /** Why a block's reason did not go to the agent. */
  unsent?: 'limit' | 'overtaken' | 'stopped' | 'failed'
  /** The ask that a permission hook rules on. */
  askId?: string
}

/** What happened, in words that no protocol owns. docs/architecture.md describes each type. */
export type EventBody =
  /** `index` counts the exchanges before it, so that a log can be read from its end. */
  | {
      type: 'prompt'
      index?: number
      text: string
      from: 'user' | 'steer' | 'hook'
      cwd?: string
      key?: string
      files?: Attachment[]
      /** The sub-agent that read this steer in place of the root. */
      readBy?: string
    }
  | { type: 'session'; id: string; agent: string; parentId?: string; parentCallId?: string }
  /** With an `offset`, the delta goes there in its turn's text, and not at the end. */
  | { type: 'text'; sessionId: string; delta: string; offset?: number }
  /** The backend says whether the open turn's text is commentary on its work, or can be the answer. */
  | { type: 'phase'; sessionId: string; isCommentary: boolean }
  | { type: 'reasoning'; sessionId: string; delta: string }
  | {
      type: 'call'
      sessionId: string
      id: string
      name?: string
      kind?: CallKind
      isControl?: boolean
      argsDelta: string
    }
  /** `signal` is the backend's own word or frame, where that is not the reason itself. */
  | { type: 'finish'; sessionId: string; reason: FinishReason; signal?: string; usage?: Usage }
  | { type: 'usage'; sessionId: string; usage: Usage }
  | ({ type: 'source' } & Source)
  | ({ type: 'data' } & DataPart)
  /** The whole of the state that the agent shares with its client. */
  | { type: 'state'; value?: unknown }
  | { type: 'execute'; callId: string; args?: string }
  | { type: 'output'; callId: string; delta: string }
  | {
      type: 'result'
      callId: string
      output: string
      outcome: Outcome
      exitCode?: number
      images?: Picture[]
      /** The client ran the call, so the backend has yet to learn the result. */
      byClient?: boolean
    }
  | { type: 'ask'; ask: Ask }
  /** `auto` marks a standing approval. With neither that nor `by`, the reply is the person's. */
  | { type: 'reply'; askId: string; reply: Reply; auto?: boolean; by?: Decider }
  /** What hooks have added to the prompt, for the agent alone. */
  | { type: 'augment'; text: string }
  | { type: 'withdraw'; askId: string }
  /** `moved` if the text that this takes away is about to be said again in another place. */
  | { type: 'revise'; sessionId: string; text: string; moved?: boolean }
  | { type: 'discard'; sessionId: string; only?: 'reasoning' }
  | { type: 'retract'; callId: string }
  | { type: 'move'; callId: string; sessionId: string; turn: number }
  | { type: 'compaction'; sessionId: string; summary: string; usage?: Usage }
  /** The agent's own name for the conversation. */
  | { type: 'title'; text: string }
  | { type: 'plan'; entries: PlanEntry[] }
  | { type: 'notice'; level: NoticeLevel; text: string; sessionId?: string }
  /** The run outlives its stream. `value` is what the adapter needs to find the run again. */
  | { type: 'bookmark'; value: string }
  /** The stream was lost and is being rejoined, or it is back. With `replays`, the run is sent again from its start. */
  | { type: 'connection'; isLost: boolean; replays?: boolean }
  | ({ type: 'end' } & End)
  /** `ago` counts back from the latest exchange, since a hook can outlast its own. */
  | { type: 'hook'; ago: number; report: HookReport }

/** `at` is in milliseconds since 1970, or 0 when the source has no time. */
export type AgentEvent = { at: number } & EventBody

export type EventOf<Type extends AgentEvent['type']> = AgentEvent & { type: Type }
