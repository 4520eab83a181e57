import type { Settings } from '../../backends/backend'
import type { Attachment, End, HookReport } from '../../transcript/events'
import type { Queued } from '../storage/log-format'

/* The states, inputs and effects of a conversation's state machine. */

export type Prompt = {
  text: string
  from: 'user' | 'hook'
  key?: string
  agent?: string
  settings?: Settings
  files?: Attachment[]
  /** The backend has started this run by itself. */
  hasStarted?: boolean
}

export type Phase =
  | { name: 'idle' }
  /** `queued` is the prompt as it stood in the queue, if it came from there. */
  | { name: 'preparing'; prompt: Prompt; queued?: Queued }
  | { name: 'streaming' }
  /** The stream was lost, and the run goes on at the backend. `end` is how the exchange ends if it cannot be rejoined. */
  | { name: 'reconnecting'; end: End }
  /** The last request ended on asks, and the next one will carry their replies. */
  | { name: 'awaitingReplies' }
  | { name: 'ending' }
  | { name: 'runningHooks' }

export type State = {
  phase: Phase
  /** Counts the prompts. A report that names an earlier one no longer moves the machine. */
  run: number
  queue: readonly Queued[]
  isPaused: boolean
  /** The unread steers that can still go back to the queue. */
  steering: readonly string[]
  /** The unread steers that the backend holds and cannot give back, each with the run that it was sent in. */
  handedOver: readonly { text: string; run: number }[]
  /** The idempotency keys of all the commands that have been taken. */
  keys: ReadonlySet<string>
  /** Why it takes no more prompts. */
  closedBy?: 'delete' | 'shutdown'
}

export type QueueCommand =
  | { type: 'enqueue'; message: Queued }
  /** `position` counts from 0. */
  | { type: 'changeQueued'; key: string; text?: string; position?: number; editing?: boolean }
  /** Without a key it empties the queue. */
  | { type: 'dequeue'; key?: string }
  | { type: 'setPaused'; isPaused: boolean }

export type Command =
  | QueueCommand
  | { type: 'prompt'; prompt: Prompt }
  /** With `isQueued`, the message is the one in the queue under that key. */
  | { type: 'steer'; message: Queued; isQueued?: boolean }
  | { type: 'stop'; end: End }
  /** With `canRejoin`, a shutdown leaves the run to the next engine. */
  | { type: 'close'; by: 'delete' | 'shutdown'; end: End; canRejoin?: boolean }
  | { type: 'restore' }

/** What has come of an effect. */
export type Report =
  | { type: 'prepared'; run: number }
  | { type: 'prepareFailed'; run: number; error: unknown }
  | { type: 'streamEnded'; run: number; end: End; isFailure: boolean }
  /** The stream of a run that can be rejoined is lost. Without a `run`, it was an earlier engine's. */
  | { type: 'streamLost'; run?: number; end: End }
  | { type: 'rejoined'; run: number }
  | { type: 'rejoinFailed'; run: number }
  | { type: 'allAnswered' }
  | { type: 'steerHandedOver'; text: string }
  | { type: 'steerTaken'; text: string }
  | { type: 'steerFailed'; message: Queued; isQueued?: boolean }
  | { type: 'audited'; run: number }
  /** `blocks` are the Stop hooks' reports whose reasons should go to the agent. */
  | { type: 'hooksDone'; run: number; wasStopped: boolean; blocks: readonly HookReport[] }

export type Effect =
  | { type: 'prepare'; prompt: Prompt }
  | { type: 'logPrompt'; prompt: Prompt }
  | { type: 'dropPrompt'; error: unknown; isOwn: boolean }
  | { type: 'request'; isResume: boolean }
  | { type: 'rejoin' }
  /** Stops reading the run, and logs no end for it. */
  | { type: 'leave' }
  | { type: 'wait' }
  | { type: 'finish'; end: End; hasReturnedSteers: boolean; hasKeptSteers: boolean }
  | { type: 'steer'; message: Queued; isQueued?: boolean }
  | { type: 'rememberKey'; key: string }
  | { type: 'markUnsent'; blocks: readonly HookReport[]; why: 'overtaken' | 'stopped' }
  | { type: 'markUnread' }

export type Refusal = 'busy' | 'closed' | 'not_queued'
/** A command that is refused, or that repeats a key, changes nothing. */
export type Step = { state: State; effects: Effect[]; refusal?: Refusal; isRepeat?: true }

export function withKey(state: State, key: string | undefined, isTaken = true): State {
  if (key === undefined) return state
  const keys = new Set(state.keys)
  keys[isTaken ? 'add' : 'delete'](key)
  return { ...state, keys }
}
