import { memo, type ReactNode } from 'react'
import { useChatState, useChatView } from '../../chat/view'
import { EMPTY_LIST, itemAt } from '../../transcript/list'
import { useEnvironment } from '../environment'
import { ExchangeView } from './exchange-view'

function Followed({ id, index, isLast }: { id: string; index: number; isLast: boolean }): ReactNode {
  const exchange = useChatState(({ transcripts }) => itemAt(transcripts.get(id)?.transcript ?? EMPTY_LIST, index))
  return exchange && <ExchangeView id={id} exchange={exchange} isLast={isLast} />
}

/** An exchange's box in the log. The scroller measures these boxes, and links and jumps lead to them. */
export const Slot = memo(function Slot({ id, index, size }: { id: string; index: number; size: number }) {
  const { ExchangeLink } = useEnvironment()
  return (
    <div
      data-slot={index}
      role="group"
      aria-label={`Exchange ${index + 1} of ${size}`}
      tabIndex={-1}
      className="group/slot relative isolate flow-root outline-none before:absolute before:-start-3 before:top-0 before:bottom-7 before:w-0.5 before:rounded-full focus-visible:before:bg-accent"
    >
      <Followed id={id} index={index} isLast={index === size - 1} />
      {useChatView().capabilities.prompts && ExchangeLink && <ExchangeLink id={id} index={index} />}
    </div>
  )
})
