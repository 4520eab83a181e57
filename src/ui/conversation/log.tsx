import { ArrowDown } from 'lucide-react'
import { memo, type ReactElement, useLayoutEffect } from 'react'
import { useChatState, useTranscript } from '../../chat/chat'
import type { Exchange } from '../../transcript/model'
import { Notice } from '../notice'
import { ExchangeView } from './exchange-view'
import { useFollow } from './use-follow'

type ChunkProps = { id: string; exchanges: readonly Exchange[]; isLast: boolean }

const Chunk = memo(function Chunk({ id, exchanges, isLast }: ChunkProps) {
  return (
    <div>
      {exchanges.map((exchange) => (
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

export const Log = memo(function Log({ id }: { id: string }): ReactElement {
  const transcript = useTranscript(id)
  const problem = useChatState((state) => (state.problem?.id === id ? state.problem.message : undefined))
  const { scroller, content, away, follow } = useFollow()
  const size = transcript?.size
  useLayoutEffect(() => {
    if (size) follow()
  }, [size, follow])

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
          {transcript?.size === 0 && <Notice level="info" text="This conversation has no finished exchange yet." />}
          {transcript?.chunks.map((exchanges, row, all) => (
            <Chunk key={exchanges[0]?.index} id={id} exchanges={exchanges} isLast={row === all.length - 1} />
          ))}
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
