import { type ReactElement, useEffect, useMemo, useState } from 'react'
import { flushSync } from 'react-dom'
import { judge } from '../../transcript/answer'
import { describeEnding } from '../../transcript/endings'
import { foldText } from '../../transcript/fold-text'
import { toArray } from '../../transcript/list'
import type { Exchange } from '../../transcript/model'
import { useThrottledTranscript } from '../find/use-throttled-transcript'
import { firstWords, plainWords } from '../format'
import { Modal } from '../modal'
import { PickField } from '../pick-field'
import { type Pick, PickList, usePicking } from '../pick-list'

type Props = { id: string; current: number; onChoose: (index: number) => void; onClose: () => void }

function Entry({ exchange }: { exchange: Exchange }): ReactElement {
  const verdict = judge(exchange)
  const label = describeEnding(exchange, verdict)
  return (
    <>
      <span className="min-w-6 shrink-0 self-start pt-0.5 text-end text-xs text-soft tabular-nums">
        {exchange.index + 1}
      </span>
      <span className="ms-1 grid min-w-0 grow grid-cols-1 text-left">
        <span dir="auto" className="truncate font-medium">
          {firstWords(exchange.prompt?.text ?? 'No prompt in the record')}
        </span>
        <span dir="auto" className={`truncate text-small ${label?.level === 'error' ? 'text-bad' : 'text-soft'}`}>
          {label?.title ?? plainWords(verdict.answer?.turn.text ?? 'Under way')}
        </span>
      </span>
    </>
  )
}

export function Outline({ id, current, onChoose, onClose }: Props): ReactElement {
  const [query, setQuery] = useState('')
  const [start] = useState(current)
  const transcript = useThrottledTranscript(id)
  const entries = useMemo(
    () =>
      toArray(transcript).map((exchange) => ({
        index: exchange.index,
        text: foldText(exchange.prompt?.text.normalize() ?? ''),
        content: <Entry exchange={exchange} />,
      })),
    [transcript],
  )
  const words = foldText(query.normalize()).split(/\s+/)
  const picks = entries
    .filter(({ index, text }) => query === String(index + 1) || words.every((word) => text.includes(word)))
    .map(
      ({ index, content }): Pick => ({
        key: String(index),
        content,
        choose() {
          // A dialog gives the focus back as it closes, which must come before the jump moves it.
          flushSync(onClose)
          onChoose(index)
        },
      }),
    )
  const { active, field, onKeyDown } = usePicking('outline', picks, query, start)
  useEffect(() => {
    document.getElementById(`outline-${start}`)?.scrollIntoView({ block: 'center' })
  }, [start])
  return (
    <Modal label="Outline" onClose={onClose} className="dialog-top">
      <PickField
        field={field}
        hasPicks={picks.length > 0}
        aria-label="Prompt"
        placeholder="Go to a prompt, by words or number"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        onKeyDown={onKeyDown}
        onClose={onClose}
      />
      <PickList
        id="outline"
        label="Prompts"
        picks={picks}
        active={active}
        className="max-h-[min(32rem,65dvh)] *:h-13.5 *:[content-visibility:auto]"
      />
      <p role="status" className="px-4 py-3 text-soft empty:p-0">
        {picks.length === 0 && 'No prompt matches.'}
      </p>
    </Modal>
  )
}
