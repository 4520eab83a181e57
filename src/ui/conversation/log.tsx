import { ArrowDown } from 'lucide-react'
import { memo, type ReactElement, useLayoutEffect, useRef, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { useChatState, useChatView } from '../../chat/view'
import { useEnvironment } from '../environment'
import { Notice } from '../notice'
import { useFollow } from '../scrolling/use-follow'
import { between, heightOf } from '../scrolling/window'
import { usePrinting } from '../use-printing'
import { Slot } from './slot'

/** `target` is the number of an exchange to show in place of the end. */
export const Log = memo(function Log({ id, target }: { id: string; target?: number }): ReactElement {
  const { capabilities, elements, justPrompted } = useChatView()
  const { LogTools } = useEnvironment()
  const problem = useChatState((state) => (state.problem?.id === id ? state.problem.message : undefined))
  // The selector picks only values that a delta does not change. Each slot subscribes to its own exchange.
  const { known, size, first } = useChatState(
    useShallow(({ transcripts }) => {
      const { transcript, skipped = 0 } = (problem ? undefined : transcripts.get(id)) ?? {}
      return { known: transcript !== undefined, size: transcript?.size ?? 0, first: skipped }
    }),
  )
  const printing = usePrinting()
  const [whole, setWhole] = useState(false)
  const { box, list, heights, scroller, mounted, away } = useFollow(id, size, printing)

  useLayoutEffect(() => void elements.set('log', box.current), [elements, box])

  const seen = useRef({ size: 0, target: 0 })
  useLayoutEffect(() => {
    if (!scroller) return
    const last = seen.current
    const reachable = target && Number.isInteger(target) && target > 0 && target <= size ? target : 0
    // Only a prompt that the reader has just sent scrolls to the end. A prompt from the queue or a hook does not.
    const sent = size > last.size && (justPrompted?.delete(id) ?? true) && last.size > 0
    if (reachable && reachable !== last.target) scroller.show(reachable - 1)
    else if (sent) scroller.follow()
    seen.current = { size, target: reachable }
  }, [scroller, size, target, justPrompted, id])

  const wanted = whole || printing ? between(0, size) : [...mounted.filter((index) => index < size - 1), size - 1]
  const indexes = wanted.filter((index) => index >= first && index < size)
  const rows = indexes.flatMap((index, at) => {
    const height = heightOf(heights, (indexes[at - 1] ?? -1) + 1, index)
    return [
      height > 0 && <div key={`before:${index}`} style={{ height }} className="[overflow-anchor:none]" />,
      <Slot key={index} id={id} index={index} size={size} />,
    ]
  })

  return (
    <div className="flex min-h-0 grow flex-col">
      {LogTools && scroller && size > 0 && (
        <LogTools id={id} size={size} scroller={scroller} isPartial={indexes.length < size} />
      )}
      <div className="relative min-h-0 grow">
        {(whole || indexes.length < size) && (
          <button
            type="button"
            aria-pressed={whole}
            onClick={() => setWhole(!whole)}
            className="button absolute start-3 top-3 z-10 not-focus:sr-only"
          >
            Keep all {size} exchanges on the page
          </button>
        )}
        <div
          ref={box}
          data-log
          role="region"
          aria-label="Conversation"
          tabIndex={0}
          className="peer absolute inset-0 overflow-y-auto outline-none contain-strict [scrollbar-gutter:stable_both-edges]"
        >
          <div className="column pt-6">
            {problem && <Notice alert level="error" title="This conversation cannot be opened" text={problem} />}
            {known && size === 0 && capabilities.prompts && (
              <Notice level="info" text="This conversation has no finished exchange yet." />
            )}
            <div ref={list}>{rows}</div>
          </div>
        </div>
        <div className="column pointer-events-none absolute inset-x-0 bottom-0 h-4 bg-linear-to-t from-page" />
        <div className="pointer-events-none absolute inset-1.5 hidden rounded-xl border-2 border-accent/70 peer-focus-visible:block" />
        {away && (
          <button
            type="button"
            onClick={() => {
              scroller?.follow()
              box.current?.focus({ preventScroll: true })
            }}
            className="button absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full shadow-md"
          >
            <ArrowDown />
            Latest
          </button>
        )}
      </div>
    </div>
  )
})
