import { Link2 } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useChat, useChatState } from '../../chat/chat'
import { EMPTY_LIST, itemAt } from '../../transcript/list'
import { ExchangeView } from './exchange-view'
import { useExchangeLink } from './use-exchange-link'

function Followed({ id, index, isLast }: { id: string; index: number; isLast: boolean }): ReactNode {
  const exchange = useChatState(({ transcripts }) => itemAt(transcripts.get(id)?.transcript ?? EMPTY_LIST, index))
  return exchange && <ExchangeView id={id} exchange={exchange} isLast={isLast} />
}

/** An exchange's box in the log. The scroller measures these boxes, and links and jumps lead to them. */
export const Slot = memo(function Slot({ id, index, size }: { id: string; index: number; size: number }) {
  const copyLink = useExchangeLink(id)
  return (
    <div
      data-slot={index}
      role="group"
      aria-label={`Exchange ${index + 1} of ${size}`}
      tabIndex={-1}
      className="group/slot relative isolate flow-root outline-none before:absolute before:-start-3 before:top-0 before:bottom-7 before:w-0.5 before:rounded-full focus-visible:before:bg-accent"
    >
      <Followed id={id} index={index} isLast={index === size - 1} />
      {useChat().capabilities.prompts && (
        <button
          type="button"
          tabIndex={-1}
          aria-label="Copy link"
          title="Copy a link to this exchange"
          onClick={() => copyLink(index)}
          className="icon-button absolute start-full top-1 ms-1 opacity-0 group-hover/slot:opacity-100 hover:opacity-100 @max-3xl:hidden pointer-coarse:hidden"
        >
          <Link2 />
        </button>
      )}
    </div>
  )
})
