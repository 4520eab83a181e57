import type {
  Ask,
  Attachment,
  CallKind,
  End,
  EventOf,
  FinishReason,
  HookReport,
  NoticeLevel,
  Outcome,
  PlanEntry,
  Source,
  Usage,
} from './events'
import { EMPTY_LIST, type List } from './list'

export type Call = Readonly<{
  id: string
  /** Its place among all the calls of the exchange. Unlike `id`, it is never reused. */
  order: number
  name: string
  kind?: CallKind
  args: string
  /** What it has printed so far. */
  output: string
  startedAt?: number
  result?: Readonly<{ at: number; output: string; outcome: Outcome; exitCode?: number }>
  /** Ids of the sessions that work for it. */
  children: readonly string[]
}>

export type Turn = Readonly<{
  kind: 'turn'
  index: number
  at: number
  agent: string
  reasoning: string
  text: string
  calls: readonly Call[]
  finish?: FinishReason
  /** Its text is not the one that was streamed. */
  revised?: 'replaced' | 'supplied'
}>

export type Note = Readonly<
  { index: number } & (
    | { kind: 'steer'; text: string }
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

/** Running sums, so that a summary never has to walk the steps. */
export type Tally = Readonly<{
  announced: number
  calls: number
  failed: number
  rejected: number
  /** Turns that have text. */
  texts: number
  /** Notes inside the fold. */
  notes: number
  reasoned: boolean
  agents: readonly string[]
  usage: Usage
}>

export type Exchange = Readonly<{
  index: number
  startedAt: number
  /** Absent when a recording starts after the prompt. */
  prompt?: Readonly<{ text: string; from: EventOf<'prompt'>['from']; files?: readonly Attachment[] }>
  /** Where its hooks run. Only an exchange that Upshot ran itself has it, not one read from history. */
  cwd?: string
  rootId?: string
  sessions: ReadonlyMap<string, Session>
  /** The session that acted last. */
  activeId?: string
  /** Open asks, oldest first. */
  asks: readonly Ask[]
  /** What stays outside the fold: steers, and the root's warnings and errors. */
  notes: readonly Note[]
  plan?: readonly PlanEntry[]
  sources?: readonly Source[]
  hooks: readonly HookReport[]
  tally: Tally
  end?: Readonly<End & { at: number }>
}>

export type Transcript = List<Exchange>

export const EMPTY_TRANSCRIPT: Transcript = EMPTY_LIST

export function rootOf(exchange: Exchange): Session | undefined {
  return exchange.rootId === undefined ? undefined : exchange.sessions.get(exchange.rootId)
}

export function hasText(turn: Turn): boolean {
  return /\S/.test(turn.text)
}
