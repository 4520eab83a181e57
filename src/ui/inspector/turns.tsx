import type { ReactElement } from 'react'
import { VList } from 'virtua'
import { type AnswerState, judge } from '../../transcript/answer'
import { describeEnding } from '../../transcript/endings'
import { explain } from '../../transcript/explain'
import { toArray } from '../../transcript/list'
import type { Exchange, Turn } from '../../transcript/model'
import { turnsInOrder } from '../../transcript/view'
import { AgentName } from '../agent-name'
import { plainWords } from '../format'
import { Sentence } from './sentence'

const TAGS: Record<AnswerState, string> = {
  final: 'Answer',
  draft: 'Draft',
  'cut-off': 'Cut off',
  refused: 'Refusal',
  'stand-in': 'Stand-in',
  interrupted: 'Interrupted',
}

/** A turn whose text has moved to another turn, or has turned out to be an error, leaves nothing to explain. */
function isEmptied({ text, reasoning, calls, finish }: Turn): boolean {
  return !text && !reasoning && calls.size === 0 && !finish
}

export type TurnChoice = { sessionId: string; index: number }

export function Turns({
  exchange,
  onChoose,
}: {
  exchange: Exchange
  onChoose: (choice: TurnChoice) => void
}): ReactElement {
  const turns = turnsInOrder(exchange).filter(({ turn }) => !isEmptied(turn))
  const verdict = judge(exchange)
  const state = verdict.answer?.state
  const label = !state || verdict.ending?.event === 'StopFailure' ? describeEnding(exchange, verdict) : undefined
  const ending = label ? `${label.title}: ${label.detail}` : ''
  if (turns.length === 0)
    return (
      <p className="p-4 text-soft wrap-anywhere">{`The model has given no turn${exchange.end ? '' : ' yet'}. ${ending}`}</p>
    )

  return (
    <>
      <VList data={turns} className="px-2 py-2">
        {({ session, turn }) => {
          const { isAnswer, sentence } = explain(exchange, session, turn)
          const gist =
            plainWords(turn.text) ||
            toArray(turn.calls)
              .slice(0, 8)
              .map(({ name }) => name)
              .join(', ') ||
            plainWords(turn.reasoning)
          return (
            <button
              key={`${turn.index}:${session.id}`}
              type="button"
              title="Show its frames"
              onClick={() => onChoose({ sessionId: session.id, index: turn.index })}
              className={`grid w-full grid-cols-1 gap-0.5 rounded-lg px-2 py-2 text-start -outline-offset-2 ${isAnswer ? 'bg-wash' : 'hover:bg-line/50'}`}
            >
              <span className="flex items-baseline gap-2">
                <AgentName name={turn.agent} />
                <span className="grow truncate text-soft">{gist}</span>
                <span className={`shrink-0 text-xs ${isAnswer ? 'font-semibold text-accent' : 'text-soft'}`}>
                  {isAnswer && state ? TAGS[state] : 'Activity'}
                </span>
              </span>
              <span className="wrap-anywhere">
                <Sentence text={sentence} />
              </span>
            </button>
          )
        }}
      </VList>
      {ending && (
        <p className="border-t border-line px-4 py-2.5 text-soft wrap-anywhere">
          {state ? ending : `No turn is the answer. ${ending}`}
        </p>
      )}
    </>
  )
}
