import { latestTurn } from './edit'
import { type Exchange, hasText, rootOf, type Turn } from './model'

export type AnswerState = 'draft' | 'final' | 'cut-off' | 'refused' | 'stand-in' | 'interrupted'
export type Answer = { state: AnswerState; turn: Turn }

export type StopReason = 'no_tool_calls' | 'length' | 'refusal' | 'tool_calls' | 'tool_rejected'
export type Ending = { event: 'Stop'; reason: StopReason } | { event: 'StopFailure'; reason: string; message: string }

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

/** A blank turn decides nothing, unless it says why it is blank. */
function decides(turn: Turn): boolean {
  return turn.calls.length > 0 || hasText(turn) || turn.finish === 'length' || turn.finish === 'refusal'
}

/** The answer rule of docs/answer.md. Only the root's turns are ever looked at. */
export function judge(exchange: Exchange): Verdict {
  const root = rootOf(exchange)
  const turn = latestTurn(root, decides)
  const spoken = turn?.calls.length === 0 ? turn : undefined
  const confirmation = CONFIRMATIONS.get(turn?.finish)
  const { end } = exchange

  if (!end || end.kind === 'waiting')
    return { answer: spoken && { state: confirmation?.state ?? 'draft', turn: spoken } }
  if (end.kind === 'rejected') return { ending: { event: 'Stop', reason: 'tool_rejected' } }

  // Once the root's last turn has said `stop`, losing the rest of the stream loses nothing.
  const complete = spoken?.finish === 'stop' && spoken === latestTurn(root) && end.kind !== 'failed'
  if (end.kind !== 'done' && !complete) {
    const reason = end.kind === 'failed' ? (end.code ?? 'error') : end.kind
    return {
      answer: spoken && hasText(spoken) ? { state: 'interrupted', turn: spoken } : undefined,
      ending: { event: 'StopFailure', reason, message: end.message ?? FAILURES[end.kind] },
    }
  }

  if (!turn) return { ending: { event: 'Stop', reason: 'no_tool_calls' } }
  if (spoken || (confirmation && confirmation !== FINAL)) {
    const { state, reason } = confirmation ?? FINAL
    return { answer: { state, turn }, ending: { event: 'Stop', reason } }
  }
  const standIn = latestTurn(root, hasText)
  return { answer: standIn && { state: 'stand-in', turn: standIn }, ending: { event: 'Stop', reason: 'tool_calls' } }
}

export function isConfirmed(exchange: Exchange): boolean {
  const { answer } = judge(exchange)
  return answer !== undefined && answer.state !== 'draft'
}
