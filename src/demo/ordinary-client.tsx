import { Wrench } from 'lucide-react'
import { memo, type ReactElement, type ReactNode } from 'react'
import { useTranscript } from '../chat/view'
import { EMPTY_LIST, newestFirst, toArray } from '../transcript/list'
import { hasText, type Transcript, type Turn } from '../transcript/model'
import { turnsInOrder } from '../transcript/view'
import { firstWords } from '../ui/format'
import { LongMarkdown } from '../ui/long-markdown'
import { PLAYED } from './player/player'

const SHOWN_BUBBLES = 60
const SHOWN_CALLS = 20

const Bubble = memo(function Bubble({ turn, live }: { turn: Turn; live: boolean }) {
  return (
    <div
      data-bubble
      className="me-[8%] grid grid-cols-1 gap-1.5 rounded-[14px] border border-line bg-card px-3.5 py-2.5 text-[0.9375rem]"
    >
      <p className="text-xs font-semibold text-soft">{turn.agent}</p>
      {hasText(turn) && <LongMarkdown text={turn.text} streaming={live && turn.finish === undefined} />}
      {toArray(turn.calls)
        .slice(0, SHOWN_CALLS)
        .map(({ order, name, args, result }) => (
          <div key={order} className="rounded-lg bg-side px-2.5 py-1.5 font-mono text-code">
            <p className="flex items-center gap-1.5">
              <Wrench className="size-3 text-soft" />
              <span className="truncate">{`${name} ${firstWords(args)}`}</span>
            </p>
            {result && <p className="truncate text-soft">{firstWords(result.output)}</p>}
          </div>
        ))}
    </div>
  )
})

/** The latest come first. The list has one item more than is shown, to tell whether there are more. */
function latestBubbles(transcript: Transcript): ReactNode[] {
  const bubbles: ReactNode[] = []
  for (const exchange of newestFirst(transcript)) {
    const turns = turnsInOrder(exchange).filter(({ turn }) => hasText(turn) || turn.calls.size > 0)
    for (const { session, turn } of turns
      .sort((a, b) => a.turn.at - b.turn.at)
      .slice(-SHOWN_BUBBLES - 1)
      .reverse()) {
      bubbles.push(<Bubble key={`${exchange.index}:${turn.index}:${session.id}`} turn={turn} live={!exchange.end} />)
    }
    if (exchange.prompt)
      bubbles.push(
        <p
          key={exchange.index}
          className="ms-auto w-fit max-w-[85%] rounded-[14px] bg-shade px-3.5 py-2 text-[0.9375rem] wrap-anywhere"
        >
          {firstWords(exchange.prompt.text)}
        </p>,
      )
    if (bubbles.length > SHOWN_BUBBLES) break
  }
  return bubbles
}

/** The same store as most clients would draw it: every turn of every session an equal bubble. */
export function OrdinaryClient(): ReactElement {
  const bubbles = latestBubbles(useTranscript(PLAYED) ?? EMPTY_LIST)
  return (
    <div className="relative min-h-0 grow">
      {/* A reversed column keeps its scroll position at the end, with no script. */}
      <div
        role="region"
        aria-label="In an ordinary client"
        tabIndex={0}
        className="absolute inset-0 flex flex-col-reverse overflow-y-auto -outline-offset-2"
      >
        <div className="column mb-auto space-y-2.5 py-6">
          {bubbles.length > SHOWN_BUBBLES && (
            <p className="text-center text-xs text-soft">Earlier bubbles are left out here.</p>
          )}
          {bubbles.slice(0, SHOWN_BUBBLES).reverse()}
        </div>
      </div>
    </div>
  )
}
