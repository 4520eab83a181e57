import type { ReactElement } from 'react'
import type { Verdict } from '../../transcript/answer'
import type { Turn } from '../../transcript/model'
import { LongMarkdown } from '../long-markdown'

/** `turn` is the answer, or the text that the reader has chosen in its place. */
export function AnswerText({
  turn,
  verdict: { answer, ending },
  isBlocked,
}: {
  turn: Turn
  verdict: Verdict
  isBlocked?: boolean
}): ReactElement {
  return (
    <div
      data-part="answer"
      data-state={answer?.state ?? 'stand-in'}
      data-chosen={turn === answer?.turn ? undefined : ''}
      data-blocked={isBlocked || undefined}
      className="text-prose data-blocked:text-soft"
    >
      <LongMarkdown text={turn.text} streaming={!ending && turn.finish === undefined} />
    </div>
  )
}
