import { ChevronDown, ChevronUp, Search, X } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useDeferredValue, useEffect, useMemo, useRef, useState } from 'react'
import { itemAt } from '../../transcript/list'
import { Marked } from '../marked'
import type { Scroller } from '../scrolling/scroller'
import type { FindRequest } from './find-request'
import { firstMatch, groupsOf, type Match, matchAt, patternOf, spanOf, totalOf } from './matches'
import { useHighlight } from './use-highlight'
import { useThrottledTranscript } from './use-throttled-transcript'
import './find.css'

type Props = { request: FindRequest; scroller: Scroller; onClose: () => void }
/** `step` is the match that the reader has stepped to. It names a passage, so it stays valid while a run adds matches. */
type Quest = { query: string; from: number; part?: string; step?: { index: number; key: string; nth: number } }

function Excerpt({ match, pattern }: { match: Match; pattern: RegExp }): ReactElement {
  const { text, label } = match.passage
  const [from, to] = spanOf(match, pattern)
  const parts = [`…${text.slice(Math.max(0, from - 60), from)}`, text.slice(from, to), `${text.slice(to, to + 120)}…`]
  return (
    <p className="absolute inset-x-0 top-full z-10 border-y border-line bg-side py-2 text-small">
      <span className="column block wrap-anywhere">
        <span className="block text-xs text-soft">
          In a part of <bdi>{label}</bdi> that is not shown
        </span>
        <Marked parts={parts} />
      </span>
    </p>
  )
}

export function FindBar({ request, scroller, onClose }: Props): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  const [opener] = useState(document.activeElement)
  const [typed, setTyped] = useState<Quest>({ query: '', from: 0 })
  const [taken, setTaken] = useState<FindRequest>()
  if (request !== taken) {
    setTaken(request)
    if (request.text) setTyped({ query: request.text, from: request.index ?? scroller.current, part: request.place })
  }
  useEffect(() => {
    input.current?.focus()
    input.current?.select()
  }, [request])

  const quest = useDeferredValue(typed)
  const transcript = useThrottledTranscript(request.id)
  const isPartlyLoaded = transcript.size > 0 && itemAt(transcript, 0) === undefined
  const pattern = useMemo(() => patternOf(quest.query), [quest.query])
  const groups = useMemo(() => (pattern ? groupsOf(transcript, pattern) : []), [transcript, pattern])
  const { step } = quest
  const stepped = step && groups.find(({ index, passage }) => index === step.index && passage.key === step.key)
  const match = stepped
    ? { ...stepped, nth: Math.min(step.nth, stepped.count - 1) }
    : firstMatch(groups, step?.index ?? quest.from, quest.part)
  const position = match ? match.before + match.nth : 0
  const drawn = useHighlight(request.id, scroller, pattern, match, quest)

  function move(by: number): void {
    const next = matchAt(groups, position + by)
    if (next) setTyped({ ...typed, step: { index: next.index, key: next.passage.key, nth: next.nth } })
  }

  function close(): void {
    const back = opener instanceof HTMLElement && opener !== document.body && opener.isConnected ? opener : scroller.box
    const next = (match && scroller.slot(match.index)) ?? back
    next.focus({ preventScroll: true })
    onClose()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.nativeEvent.keyCode === 229) return
    if (event.key === 'Escape') close()
    else if (event.key === 'Enter' && event.target === input.current) move(event.shiftKey ? -1 : 1)
    else return
    event.preventDefault()
  }

  const count = `${(position + 1).toLocaleString('en')} of ${totalOf(groups).toLocaleString('en')}`
  return (
    <div
      role="search"
      aria-label="In this conversation"
      onKeyDownCapture={onKeyDown}
      className="relative border-b border-line"
    >
      <div className="column flex items-center gap-1 py-1.5">
        <label className="field flex items-center gap-2 outline-accent focus-within:outline-2">
          <Search className="text-soft" />
          <input
            ref={input}
            aria-label="Find"
            placeholder="Find in this conversation"
            dir="auto"
            enterKeyHint="search"
            autoComplete="off"
            value={typed.query}
            onChange={({ target }) => setTyped({ query: target.value, from: match?.index ?? scroller.current })}
            className="w-0 grow outline-none"
          />
          <span role="status" className="shrink-0 text-xs text-soft tabular-nums">
            {pattern && (isPartlyLoaded ? 'Still reading…' : match ? count : 'No matches')}
            {match && <span className="sr-only">{`, ${match.passage.label}, exchange ${match.index + 1}`}</span>}
          </span>
        </label>
        <button
          type="button"
          aria-label="Previous match"
          title="Previous (Shift+Enter)"
          className="icon-button"
          onClick={() => move(-1)}
        >
          <ChevronUp />
        </button>
        <button
          type="button"
          aria-label="Next match"
          title="Next (Enter)"
          className="icon-button"
          onClick={() => move(1)}
        >
          <ChevronDown />
        </button>
        <button type="button" aria-label="Close find" title="Close (Esc)" className="icon-button" onClick={close}>
          <X />
        </button>
      </div>
      {!drawn && match && pattern && <Excerpt match={match} pattern={pattern} />}
    </div>
  )
}
