import { Pin, PinOff, Trash2 } from 'lucide-react'
import { memo, type ReactElement, type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import { useChatState } from '../../chat/view'
import type { ConversationSummary } from '../../engine/api/contract'
import { formatBackend } from '../format'
import { useLibrary } from '../library/use-library'
import { Spinner } from '../spinner'

const MARKS = {
  waiting: <span className="shrink-0 text-xs font-medium text-wait">Needs you</span>,
  working: (
    <span role="img" aria-label="Working" className="flex">
      <Spinner still />
    </span>
  ),
  done: (
    <span role="img" aria-label="Unread answer" className="me-1 size-2 shrink-0 rounded-full border-4 border-accent" />
  ),
} satisfies Record<string, ReactNode>

/** A shortcut for the mouse. The keyboard and touch have the same commands in the conversation's menu. */
function Actions({ conversation }: { conversation: ConversationSummary }): ReactElement {
  const { pin, remove } = useLibrary()
  const actions = [
    conversation.pinned ? (['Unpin', PinOff, pin] as const) : (['Pin', Pin, pin] as const),
    ['Delete', Trash2, remove] as const,
  ]
  return (
    <span className="absolute inset-y-0 end-1 flex items-center">
      {actions.map(([label, Icon, act]) => (
        <button
          key={label}
          type="button"
          tabIndex={-1}
          aria-label={label}
          title={label}
          className="icon-button size-6"
          onMouseDown={(event) => event.preventDefault()}
          // The next row moves under the pointer, so a double click would take that one too.
          onClick={({ detail }) => detail < 2 && act(conversation)}
        >
          <Icon />
        </button>
      ))}
    </span>
  )
}

type Props = { conversation: ConversationSummary; open: boolean; elsewhere: boolean; onNavigate: () => void }

export const ConversationRow = memo(function ConversationRow({ conversation, open, elsewhere, onNavigate }: Props) {
  const { id, title, backend } = conversation
  const [hovered, setHovered] = useState(false)
  const mark = useChatState(({ running, attention }) => {
    const kind = running[id] === 'waiting' ? 'waiting' : attention?.[id]?.kind
    return running[id] && kind !== 'waiting' ? 'working' : kind
  })
  const trouble = useChatState(({ attention }) => attention?.[id]?.label ?? 'Failed')
  return (
    <li
      className="relative"
      onPointerEnter={({ pointerType }) => setHovered(pointerType === 'mouse')}
      onPointerLeave={() => setHovered(false)}
    >
      <Link
        href={`/c/${id}`}
        title={title}
        aria-current={open ? 'page' : undefined}
        onClick={onNavigate}
        className={`side-item ${hovered ? 'pe-14' : ''}`}
      >
        <span
          dir="auto"
          className={`grow truncate text-left ${mark === 'done' || mark === 'failed' ? 'font-semibold' : ''}`}
        >
          {title}
        </span>
        {mark === 'failed' ? (
          <span className="shrink-0 text-xs font-medium text-bad">{trouble}</span>
        ) : (
          mark && MARKS[mark]
        )}
        {!mark && elsewhere && (
          <span className="max-w-20 shrink-0 truncate text-xs text-soft">{formatBackend(backend)}</span>
        )}
      </Link>
      {hovered && <Actions conversation={conversation} />}
    </li>
  )
})
