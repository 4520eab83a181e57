import { type ReactElement, useEffect, useRef, useState } from 'react'
import type { ChatState } from '../../chat/store'
import { useChatView } from '../../chat/view'
import { judge } from '../../transcript/answer'
import { describeEnding } from '../../transcript/endings'
import type { HookReport } from '../../transcript/events'
import { itemAt, lastItem } from '../../transcript/list'
import type { Exchange, Transcript } from '../../transcript/model'
import { withoutMarks } from '../format'

/** The announcement is removed after this time, so that a screen reader's user does not meet the answer twice. */
const SHOWN_MS = 5000
const SPOKEN_CHARACTERS = 4000

function wordsAtEnd(exchange: Exchange): string {
  const verdict = judge(exchange)
  const label = describeEnding(exchange, verdict)
  const text = verdict.answer?.turn.text.trim() ?? ''
  const rest = text.length > SPOKEN_CHARACTERS ? '… The rest is on the page.' : ''
  const answer = text && `${label ? 'Text so far' : 'Answer'}: ${withoutMarks(text.slice(0, SPOKEN_CHARACTERS))}${rest}`
  return [label && `${label.title}. ${label.detail}`, answer].filter(Boolean).join(' ')
}

function wordsForHook({ event, name, status }: HookReport): string | undefined {
  if (status === 'blocked' && event !== 'Stop') return `The hook ${name} has blocked a step.`
  if (status === 'blocked') return `This answer was blocked by ${name}.`
  return status === 'failed' ? `The hook ${name} failed.` : undefined
}

/** Tells a screen reader when work starts and how it ends. An ask announces itself. */
export function Announcer({ id }: { id?: string }): ReactElement {
  const { store } = useChatView()
  const [said, setSaid] = useState<readonly { key: string; text: string }[]>([])
  const lastId = useRef(id)
  useEffect(() => {
    const justBegun = lastId.current === undefined
    lastId.current = id
    const transcriptIn = ({ transcripts }: ChatState): Transcript | undefined => transcripts.get(id ?? '')?.transcript
    function say(key: string, text: string): void {
      setSaid((all) => (all.some((it) => it.key === key) ? all : [...all, { key, text }]))
      setTimeout(() => setSaid((all) => all.filter((it) => it.key !== key)), SHOWN_MS)
    }
    return store.subscribe((state, before) => {
      const [now, was] = [transcriptIn(state), transcriptIn(before)]
      const [last, lastBefore] = [now && lastItem(now), was && lastItem(was)]
      if (!now || !last || now === was) return
      // A conversation that was just opened is not announced, unless its first answer arrived before the page showed
      // it.
      const isFresh = was
        ? last.index !== lastBefore?.index
        : justBegun && now.size === 1 && Date.now() - last.startedAt < SHOWN_MS
      const ended = lastBefore && !lastBefore.end ? itemAt(now, lastBefore.index) : undefined
      for (const it of [ended, isFresh ? last : undefined]) if (it?.end) say(`${id}:${it.index}:end`, wordsAtEnd(it))
      const checked = lastBefore && itemAt(now, lastBefore.index)
      for (const report of checked?.hooks ?? []) {
        const words = wordsForHook(report)
        const isNews = !lastBefore?.hooks.some((it) => it.id === report.id && it.status === report.status)
        if (words && isNews) say(`${id}:${checked?.index}:${report.id}`, words)
      }
      if (!last.end && (isFresh || !was)) say(`${id}:${last.index}`, 'The agent is working.')
    })
  }, [store, id])
  // With the answer's font size, the browser reuses its measurements of the letters, and lays the text out sooner.
  return (
    <div aria-live="polite" aria-relevant="additions" data-part="announcer" className="sr-only text-prose">
      {said.map(({ key, text }) => (
        <p key={key}>{text}</p>
      ))}
    </div>
  )
}
