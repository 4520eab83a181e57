import { ArrowDown } from 'lucide-react'
import { memo, type ReactElement, useLayoutEffect, useState } from 'react'
import { useChat, useChatState, useTranscript } from '../../chat/chat'
import type { Exchange } from '../../transcript/model'
import { Notice } from '../notice'
import { useRamp } from '../use-ramp'
import { ExchangeView } from './exchange-view'
import { useFollow } from './use-follow'

type ChunkProps = { id: string; exchanges: readonly Exchange[]; isLast: boolean; skip: number }

/** Exchanges mount from the end, a few at a time, so that a long conversation opens at once. */
const MOUNT_STEP = 10
const MOUNTED_UNASKED = 300

const Chunk = memo(function Chunk({ id, exchanges, isLast, skip }: ChunkProps) {
  return (
    <div>
      {exchanges.slice(skip).map((exchange) => (
        <ExchangeView
          key={exchange.index}
          id={id}
          exchange={exchange}
          isLast={isLast && exchange === exchanges.at(-1)}
        />
      ))}
    </div>
  )
})

/** `target` is the number of an exchange to show in place of the end. */
export const Log = memo(function Log({ id, target }: { id: string; target?: number }): ReactElement {
  const transcript = useTranscript(id)
  const { takes } = useChat()
  const problem = useChatState((state) => (state.problem?.id === id ? state.problem.message : undefined))
  const { scroller, content, away, follow, show } = useFollow()
  const size = transcript?.size ?? 0
  const [asked, setWanted] = useState(MOUNTED_UNASKED)
  const wanted = Math.max(asked, target ? size - target + 1 : 0)
  const first = Math.max(0, size - useRamp(Math.min(size + MOUNT_STEP, wanted), MOUNT_STEP))
  useLayoutEffect(() => {
    if (size) follow()
  }, [size, follow])
  const targetMounted = target !== undefined && target > first && target <= size
  useLayoutEffect(() => {
    const element = targetMounted && content.current?.querySelector(`[data-exchange="${target}"]`)
    if (element) show(element)
  }, [target, targetMounted, content, show])

  return (
    <div className="relative min-h-0 grow">
      <div
        ref={scroller}
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        className="absolute inset-0 overflow-y-auto -outline-offset-2 [scrollbar-gutter:stable_both-edges]"
      >
        <div ref={content} className="column pt-6">
          {problem && <Notice alert level="error" title="This conversation cannot be opened" text={problem} />}
          {transcript?.size === 0 && takes.prompts && (
            <Notice level="info" text="This conversation has no finished exchange yet." />
          )}
          {size > wanted && (
            <button
              type="button"
              className="button mx-auto mb-6 flex"
              onClick={() => setWanted(wanted + MOUNTED_UNASKED)}
            >
              Show earlier exchanges
            </button>
          )}
          {transcript?.chunks.map((exchanges, row, all) => {
            const start = exchanges[0]?.index ?? 0
            const skip = Math.max(0, first - start)
            return (
              skip < exchanges.length && (
                <Chunk key={start} id={id} exchanges={exchanges} skip={skip} isLast={row === all.length - 1} />
              )
            )
          })}
        </div>
      </div>
      <div className="column pointer-events-none absolute inset-x-0 bottom-0 h-4 bg-linear-to-t from-page" />
      {away && (
        <button
          type="button"
          onClick={follow}
          className="button absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full shadow-md"
        >
          <ArrowDown />
          Latest
        </button>
      )}
    </div>
  )
})
