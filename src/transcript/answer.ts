import { latestTurn } from './edit'
import { findItem } from './list'
import { type Exchange, hasText, rootOf, type Session, type Turn } from './model'

export type AnswerState = 'draft' | 'final' | 'cut-off' | 'refused' | 'stand-in' | 'interrupted'

/** Why a turn is in the answer's place. */
type Claim = 'unconfirmed' | 'finish' | 'clean-end' | 'stand-in' | 'broken-off'
/** Why a turn is not the answer. */
type Bar = 'child' | 'blank' | 'calls' | 'commentary' | 'superseded' | 'rejected'
export type Ground = Claim | Bar

export type Answer = { state: AnswerState; turn: Turn; ground: Claim }

export type StopReason = 'no_tool_calls' | 'length' | 'refusal' | 'tool_calls' | 'tool_rejected'
type Ending = { event: 'Stop'; reason: StopReason } | { event: 'StopFailure'; reason: string; message: string }

/** `ending` is absent until the exchange has ended. */
export type Verdict = { answer?: Answer; ending?: Ending }

type Confirmation = { state: AnswerState; reason: StopReason }

const FINAL: Confirmation = { state: 'final', reason: 'no_tool_calls' }
const CONFIRMATIONS = new Map<string | undefined, Confirmation>([
  ['stop', FINAL],
  ['length', { state: 'cut-off', reason: 'length' }],
  ['refusal', { state: 'refused', reason: 'refusal' }],
])

const FAILURES = {
  cancelled: 'The run was stopped.',
  disconnected: 'The stream ended before the agent finished.',
  failed: 'The agent failed.',
}

/** Why a root turn cannot be the answer, if it cannot. A blank turn can be one, if its finish reason explains the blank. */
function barOf(turn: Turn): 'calls' | 'blank' | 'commentary' | undefined {
  if (findItem(turn.calls, ({ isControl }) => !isControl)) return 'calls'
  if (turn.finish === 'length' || turn.finish === 'refusal') return undefined
  if (!hasText(turn)) return 'blank'
  return turn.isCommentary ? 'commentary' : undefined
}

export function decides(turn: Turn): boolean {
  const bar = barOf(turn)
  return bar === undefined || bar === 'calls'
}

/** The answer rule of docs/answer.md. Only the root's turns are ever looked at. */
export function judge(exchange: Exchange): Verdict {
  const root = rootOf(exchange)
  const turn = latestTurn(root, decides)
  const spoken = turn && !barOf(turn) ? turn : undefined
  const confirmation = CONFIRMATIONS.get(turn?.finish)
  const { end } = exchange

  if (!end) {
    const ground = confirmation ? 'finish' : 'unconfirmed'
    return { answer: spoken && { state: confirmation?.state ?? 'draft', turn: spoken, ground } }
  }
  if (end.kind === 'rejected') return { ending: { event: 'Stop', reason: 'tool_rejected' } }

  // Once the root has said `stop`, and no other agent has taken over, losing the rest of the stream loses nothing.
  const complete =
    spoken?.finish === 'stop' && spoken === latestTurn(root) && spoken.agent === root?.agent && end.kind !== 'failed'
  if (end.kind !== 'done' && !complete) {
    const reason = end.kind === 'failed' ? (end.code ?? 'error') : end.kind
    return {
      answer: spoken && hasText(spoken) ? { state: 'interrupted', turn: spoken, ground: 'broken-off' } : undefined,
      ending: { event: 'StopFailure', reason, message: end.message ?? FAILURES[end.kind] },
    }
  }

  if (turn && (spoken || (confirmation && confirmation !== FINAL))) {
    const { state, reason } = confirmation ?? FINAL
    return { answer: { state, turn, ground: confirmation ? 'finish' : 'clean-end' }, ending: { event: 'Stop', reason } }
  }
  const standIn = latestTurn(root, hasText)
  return {
    answer: standIn && { state: 'stand-in', turn: standIn, ground: 'stand-in' },
    ending: { event: 'Stop', reason: turn ? 'tool_calls' : 'no_tool_calls' },
  }
}

/** Why `judge` did or did not take this turn. */
export function groundOf(exchange: Exchange, session: Session, turn: Turn): Ground {
  const { answer } = judge(exchange)
  if (answer?.turn === turn) return answer.ground
  if (session !== rootOf(exchange)) return 'child'
  const bar = barOf(turn)
  if (bar) return bar
  if (turn !== latestTurn(session, decides)) return 'superseded'
  return hasText(turn) ? 'rejected' : 'blank'
}

export function isConfirmed(exchange: Exchange): boolean {
  const { answer } = judge(exchange)
  return answer !== undefined && answer.state !== 'draft'
}
