import type {
  Ask,
  Attachment,
  CallKind,
  DataPart,
  Decider,
  End,
  EventOf,
  FinishReason,
  HookReport,
  NoticeLevel,
  Outcome,
  Picture,
  PlanEntry,
  Source,
  Usage,
} from './events'
import { LIMITS } from './limits'
import { EMPTY_LIST, type List } from './list'
import type { Table } from './table'

/** Who approved or rejected a call that the agent asked about. */
export type Decision = Readonly<{ by: Decider['kind'] | 'person' | 'standing'; name?: string; isApproved: boolean }>

export type Call = Readonly<{
  id: string
  /** The call's position among all the calls of the exchange. Unlike `id`, it is never reused. */
  order: number
  name: string
  kind?: CallKind
  /** The call only controls the framework, for example by leaving a loop. It does not turn its turn's text into narration. */
  isControl?: boolean
  args: string
  /** What the call has printed so far. */
  output: string
  decision?: Decision
  startedAt?: number
  result?: Readonly<{ at: number; output: string; outcome: Outcome; exitCode?: number; images?: readonly Picture[] }>
  /** The ids of the sessions that work for this call. */
  children: readonly string[]
}>

export type Turn = Readonly<{
  kind: 'turn'
  index: number
  at: number
  agent: string
  reasoning: string
  text: string
  /** The text is only white space. It is tracked here because searching the growing text would copy it on each delta. */
  blank: boolean
  /** The backend has marked its text as commentary on the work, so it is not the answer. */
  isCommentary?: boolean
  calls: List<Call>
  finish?: FinishReason
  /** The backend's own word or frame for `finish`, where that differs. */
  signal?: string
  /** The text has been replaced since it was streamed. */
  revised?: 'replaced' | 'supplied'
}>

/** `turn` is an index into the session's steps, and `position` an index into that turn's calls. */
export type CallAddress = Readonly<{ sessionId: string; turn: number; position: number }>

export type Note = Readonly<
  { index: number } & (
    | { kind: 'steer'; text: string; readBy?: string }
    | { kind: 'compaction'; text: string }
    | { kind: 'notice'; level: NoticeLevel; text: string }
  )
>

export type Step = Turn | Note

export type Session = Readonly<{
  id: string
  agent: string
  parentId?: string
  parentCallId?: string
  steps: List<Step>
}>

/** `unpriced` counts the tokens that came with no cost. `cost` is complete only while `unpriced` is 0. */
export type Spend = Readonly<{ input: number; output: number; cost: number; unpriced: number }>

/** The root's context size. `tokens` is unknown from a compaction until the next turn. */
export type Context = Readonly<{ tokens?: number; limit?: number }>

/** Running sums, so that a summary never has to walk the steps. */
export type Tally = Readonly<{
  announced: number
  calls: number
  failed: number
  rejected: number
  notRun: number
  /** How often the root's context was compacted. */
  compactions: number
  /** The number of turns that have text. */
  texts: number
  /** The number of notes inside the fold. */
  notes: number
  reasoned: boolean
  /** Asks that a standing approval has answered since the person last approved. */
  approvedByRule: number
  /** The set of the agents' names, in the order in which they appeared. */
  agents: Table<string>
  usage: Usage
  /** Usage by agent. A turn counts only for its own session, so a parent's usage never includes a child's. */
  spent: Table<Spend>
}>

export type Exchange = Readonly<{
  index: number
  startedAt: number
  /** Absent when a recording starts after the prompt. */
  prompt?: Readonly<{ text: string; from: EventOf<'prompt'>['from']; files?: readonly Attachment[]; context?: string }>
  /** The folder that hooks run in. It is absent for an exchange that was read from a backend's history. */
  cwd?: string
  rootId?: string
  sessions: Table<Session>
  /** The addresses of the calls, by call id. Some providers use an id more than once. */
  callAddresses: Table<readonly CallAddress[]>
  /** The session that acted last. */
  activeId?: string
  /** Open asks, oldest first. */
  asks: readonly Ask[]
  /** What stays outside the fold: steers, and the root's warnings and errors. */
  notes: readonly Note[]
  plan?: readonly PlanEntry[]
  /** An earlier exchange's unfinished plan. It is shown until this exchange has a plan. */
  earlierPlan?: readonly PlanEntry[]
  context?: Context
  /** The calls that changed a file, in the order in which they succeeded. */
  changes?: List<Call>
  sources?: readonly Source[]
  data?: readonly DataPart[]
  /** The agent's shared state, if this exchange changed it. */
  state?: unknown
  /** Its stream was lost, and has not been rejoined. */
  isReconnecting?: boolean
  hooks: readonly HookReport[]
  tally: Tally
  /** A run that ends by waiting does not end its exchange. */
  end?: Readonly<End & { kind: Exclude<End['kind'], 'waiting'>; at: number }>
}>

export type Transcript = List<Exchange>

export const EMPTY_TRANSCRIPT: Transcript = EMPTY_LIST

export function rootOf(exchange: Exchange): Session | undefined {
  return exchange.rootId === undefined ? undefined : exchange.sessions.get(exchange.rootId)
}

/** Whether the reply holds anything but words and calls. */
export function hasData({ data = [], state, sources = [] }: Exchange): boolean {
  return state !== undefined || data.some((it) => !it.isTransient) || sources.some((it) => it.mediaType !== undefined)
}

export function hasText(turn: Turn): boolean {
  return !turn.blank
}

/** Standing approvals pause until the person's next approval, so that an agent in a loop cannot go on for ever. */
export function isAtApprovalLimit({ tally }: Exchange): boolean {
  return tally.approvedByRule >= LIMITS.approvalsByRule
}
