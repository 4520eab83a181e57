import type { Choice, Entry, Settings } from '../../backends/backend'
import type { Protocol } from '../../backends/protocols'
import type { AgentEvent, Attachment, Reply } from '../../transcript/events'

/* The bodies of the engine's routes and feed. docs/engine.md describes them. */

export type Suggestion = { title: string; prompt: string }

export type HostInfo = {
  /** Whether a run goes on after its tab has closed. */
  keepsRuns: boolean
  /** Whether the page may add a backend. */
  canConnect: boolean
  /** Whether the engine can read the folders that local agents work in. */
  seesFolders?: boolean
  /** What Connect can be told that an address speaks. */
  protocols?: Record<string, string>
  /** Whether the audit keeps the words of a conversation that has been deleted. */
  keepsDeletedInAudit?: boolean
  /** The payload's `cwd` for a conversation that has none. */
  cwd: string
}

/** `from` is 0 when the entries replace those that the reader has. `to` is where to read on from, at once if there is `more`. */
export type Entries = { from: number; to: number; entries: Entry[]; more?: true }

export type BackendSummary = {
  /** Its name in the configuration, else its address, or `mock` for the built-in agent. */
  id: string
  name?: string
  address?: string
  /** It was added in Connect, and so can be removed there. */
  isRemovable?: boolean
  /** It is a coding agent that the launcher found on `PATH`. */
  isFound?: boolean
  /** It was connected with a token, which has not outlasted the engine. */
  needsToken?: boolean
  /** Present only for the scripted agent: the prompts that it knows. */
  suggestions?: readonly Suggestion[]
}

/** `protocol` is empty while it is not known. */
export type BackendInfo = BackendSummary & {
  protocol: string
  protocolName: string
  /** Why nothing has shown yet that an agent is at the address. */
  doubt?: string
  /** The agent works in the folders of the engine's machine. */
  isLocal?: boolean
  can: { chooseAgent: boolean; chooseFolder: boolean; steer: boolean; fork: boolean }
}

/** While `editing` is set, the queue waits when this message is next. */
export type Queued = { key: string; text: string; settings?: Settings; files?: Attachment[]; editing?: boolean }

/** Whole exchanges, after the `skipped` ones before them. */
export type Tail = { skipped: number; events: AgentEvent[] }

export type ConversationSummary = {
  id: string
  title: string
  /** When it last got a prompt. */
  updatedAt: number
  backend: string
  agent?: string
  cwd?: string
  /** The folder that it came with, which is not used until the person confirms it. */
  unconfirmedCwd?: string
  settings?: Settings
  /** The conversation that it was forked from, and the number of the first exchange that it left behind. */
  forkOf?: { id: string; exchange: number }
  queue?: Queued[]
  paused?: boolean
  /** Messages that the live run has been handed, and has not yet taken. */
  steering?: string[]
  pinned?: boolean
  /** The backend stores this conversation too, and a delete does not remove that copy. */
  hasBackendCopy?: true
  /** It is listed only so that a reader can drop it from the backend's own list. */
  deleted?: true
  /** The delete can no longer be undone, so a reader must drop all that it has kept of the conversation. */
  erased?: true
} & Approvals

/** What is approved without asking: everything, or these tools. */
export type Approvals = { approvesAll?: boolean; approves?: string[] }

export type RuleLists = { allow: readonly string[]; ask: readonly string[]; deny: readonly string[] }

/** `saved` are the allow rules that the person has made for good. */
export type Rules = {
  configured: RuleLists
  saved: readonly string[]
  conversations: { id: string; title: string; rules: readonly string[] }[]
}

export type RuleReach = 'conversation' | 'always'

/** A reply to an ask. With `remember`, an approval also adds the rules that were offered for it. */
export type Answer = Reply & { remember?: RuleReach }

/** What the approval card can offer for one ask. */
export type RuleOffer = {
  /** The narrowest rules that would allow the call. Both are empty if no rule can. */
  rules: Record<RuleReach, string[]>
  /** The rule that makes the person decide. `isUnsure` if the call does not show whether that rule matches. */
  askedBy?: { rule: string; isUnsure?: true }
  /** A rule or a hook insists on the person, so no standing approval would answer this call. */
  needsPerson: boolean
  /** Upshot keeps "always allow" itself, since the agent's own would hide later calls from the rules and the hooks. */
  keepsAlwaysHere: boolean
}

/** Why a conversation needs a person. `key` differs for each occasion. `label` says what went wrong, such as "Blocked". */
export type Attention = { kind: 'waiting' | 'done' | 'failed'; key: string; label?: string }

/** `data` is base64. */
export type Upload = { name: string; mediaType: string; data: string }

export type SearchPlace = 'answer' | 'title' | 'prompt' | 'activity'

/** `snippet` alternates between plain and matched text. `find` is what to look for in that exchange. */
export type SearchHit = {
  id: string
  title: string
  exchange: number
  at: number
  place: SearchPlace
  snippet: string[]
  find: string
}

/** `more` says that matches were left out. `unindexed` counts the conversations that the index has yet to take in. */
export type SearchResults = { hits: SearchHit[]; more: boolean; unindexed: number }

export type AgentList = Choice[]
/** A prompt whose `key` has been taken before is not sent again. */
export type NewPrompt = { text: string; agent?: string; key?: string; settings?: Settings; files?: readonly Upload[] }
export type NewConversation = NewPrompt & { cwd?: string; backend?: string }
/** With `mustBeProven`, an address that leaves a doubt is refused with the code `unproven`. */
export type Connect = { url: string; token?: string; protocol?: Protocol; mustBeProven?: boolean }
export type Problem = { code: string; message: string }

/** `checking` awaits a Stop hook's verdict. `elsewhere` is another client's run, and `other-tab` that of another tab's engine. */
export type RunStatus = 'working' | 'waiting' | 'checking' | 'elsewhere' | 'other-tab'

export type ListName = 'conversations' | 'backends' | 'audit'

export type FeedMessage =
  /** Every running conversation. A revision changes whenever that list should be read again. */
  | {
      type: 'status'
      running: Record<string, RunStatus>
      attention: Record<string, Attention>
      revisions: Record<ListName, string>
    }
  /** The events between two positions in a conversation's log. From 0, they are a snapshot. `more` is set until it is complete. */
  | { type: 'events'; id: string; from: number; to: number; lastAt: number; events: AgentEvent[]; more?: true }
  /** The last exchanges of a long conversation, to show until its snapshot is complete. */
  | ({ type: 'tail'; id: string } & Tail)
  | ({ type: 'problem'; id: string } & Problem)
