import { decides, type Ground, groundOf } from './answer'
import { findItem, itemAt } from './list'
import type { Exchange, Session, Turn } from './model'

/** The event that decided the verdict: the start, first call or finish of the turn at `index`, or the exchange's end. */
export type Decider = { by: 'first' | 'call' | 'finish' | 'revise'; index: number } | { by: 'end' }

export type Explanation = { ground: Ground; isAnswer: boolean; sentence: string; decider?: Decider }

const FINISHES = new Map([
  ['stop', 'so it is the answer'],
  ['length', 'so it is the answer, cut off at the output limit'],
  ['refusal', 'so it stands as a refusal'],
])

const BREAKS = { cancelled: 'was stopped', failed: 'failed' } as Record<string, string>

function successorOf({ steps }: Session, turn: Turn): number {
  let index = turn.index + 1
  for (let step = itemAt(steps, index); step && !(step.kind === 'turn' && decides(step)); )
    step = itemAt(steps, ++index)
  return index
}

const REVISIONS = {
  supplied: ' Its text was never streamed, and comes from the stored session.',
  replaced: ' The stored session has other text than the stream, and that is shown.',
}

/** Explains the answer rule's verdict on a turn in words. It decides nothing itself. */
export function explain(exchange: Exchange, session: Session, turn: Turn): Explanation {
  const why = explainGround(exchange, session, turn)
  if (!turn.revised) return why
  return { ...why, sentence: why.sentence + REVISIONS[turn.revised], decider: { by: 'revise', index: turn.index } }
}

function explainGround(exchange: Exchange, session: Session, turn: Turn): Explanation {
  const ground = groundOf(exchange, session, turn)
  const { finish, index } = turn
  const word = finish ? `\`${turn.signal ?? finish}\`` : undefined
  const own = (by: 'first' | 'call' | 'finish'): Decider => ({ by, index })
  const closing = own(finish === undefined ? 'first' : 'finish')
  const answer = (sentence: string, decider?: Decider): Explanation => ({ ground, isAnswer: true, sentence, decider })
  const activity = (sentence: string, decider?: Decider): Explanation => ({
    ground,
    isAnswer: false,
    sentence,
    decider,
  })

  switch (ground) {
    case 'finish':
      return answer(`${word} from the root session, ${FINISHES.get(finish ?? '')}.`, closing)
    case 'unconfirmed':
      return answer(`The root's latest text, with no call and no ending so far, so it is the draft.`)
    case 'clean-end':
      return answer(
        `${word ? `${word} confirms nothing` : 'No finish reason came'}, but the run ended cleanly on this text.`,
        { by: 'end' },
      )
    case 'stand-in':
      return answer(
        `The run ended cleanly on ${turn.isCommentary ? 'commentary' : 'a call'}, so the root's last text stands in for an answer.`,
        { by: 'end' },
      )
    case 'broken-off':
      return answer(
        `The run ${BREAKS[exchange.end?.kind ?? ''] ?? 'was lost'} before a clean end, so this text is kept as interrupted.`,
        { by: 'end' },
      )
    case 'child':
      return activity(
        `${finish === 'stop' ? `${word}, but from` : 'From'} the child session of ${turn.agent || 'an unnamed agent'}.`,
        closing,
      )
    case 'calls':
      return activity(
        `${finish === 'stop' ? `${word}, but it` : 'It'} calls \`${findItem(turn.calls, ({ isControl }) => !isControl)?.name}\`, so it is a step on the way.`,
        own('call'),
      )
    case 'commentary':
      return activity('The backend marked it as commentary on the work.', own('first'))
    case 'superseded':
      return activity(
        word ? `${word} from the root, but it went on with no new prompt.` : 'Another message or a call came after it.',
        {
          by: 'first',
          index: successorOf(session, turn),
        },
      )
    case 'rejected':
      return activity('A rejection ended the exchange, which leaves it with no answer.', { by: 'end' })
    case 'blank':
      return activity(
        `It has no text${turn.calls.size > 0 ? ', and its call only steers the framework' : ' and no call'}${finish === undefined && !exchange.end ? ' so far' : ''}.`,
        closing,
      )
  }
}
