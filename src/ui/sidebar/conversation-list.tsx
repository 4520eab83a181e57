import { memo, type ReactElement } from 'react'
import { Link } from 'wouter'
import { useChatState } from '../../chat/chat'
import { useBackend, useConversations } from '../../chat/lists'
import type { ConversationSummary, RunStatus } from '../../engine/contract'
import { formatBackend } from '../format'
import { Spinner } from '../spinner'

const PERIODS = [
  ['Today', 0],
  ['Yesterday', 1],
  ['Last 7 days', 7],
] as const

function byPeriod(conversations: readonly ConversationSummary[]): Map<string, ConversationSummary[]> {
  const now = new Date()
  const starts = PERIODS.map(([name, days]) => ({
    name,
    at: new Date(now.getFullYear(), now.getMonth(), now.getDate() - days).getTime(),
  }))
  const groups = new Map<string, ConversationSummary[]>()
  for (const conversation of conversations) {
    const name = starts.find(({ at }) => conversation.updatedAt >= at)?.name ?? 'Earlier'
    const group = groups.get(name) ?? []
    group.push(conversation)
    groups.set(name, group)
  }
  return groups
}

type RowProps = {
  conversation: ConversationSummary
  open: boolean
  elsewhere: boolean
  status?: RunStatus
  onNavigate: () => void
}

const Row = memo(function Row({ conversation: { id, title, backend }, open, elsewhere, status, onNavigate }: RowProps) {
  return (
    <li>
      <Link
        href={`/c/${id}`}
        title={title}
        aria-current={open ? 'page' : undefined}
        onClick={onNavigate}
        className="side-item"
      >
        <span dir="auto" className="grow truncate text-left">
          {title}
        </span>
        {status === 'waiting' && <span className="shrink-0 text-xs font-medium text-wait">Needs you</span>}
        {status && status !== 'waiting' && (
          <span role="img" aria-label="Working" className="flex">
            <Spinner />
          </span>
        )}
        {!status && elsewhere && (
          <span className="max-w-20 shrink-0 truncate text-xs text-soft">{formatBackend(backend)}</span>
        )}
      </Link>
    </li>
  )
})

export function ConversationList({ openId, onNavigate }: { openId?: string; onNavigate: () => void }): ReactElement {
  const groups = byPeriod(useConversations())
  const running = useChatState((state) => state.running)
  const backendId = useBackend().data?.id
  return (
    <div className="min-h-0 grow overflow-y-auto px-2.5 pb-2">
      {[...groups].map(([name, conversations]) => (
        <div key={name}>
          <h2 className="mx-2 mt-4 mb-1 text-xs font-semibold text-soft">{name}</h2>
          <ul className="grid grid-cols-1 gap-0.5">
            {conversations.map((conversation) => (
              <Row
                key={conversation.id}
                conversation={conversation}
                open={conversation.id === openId}
                elsewhere={backendId !== undefined && conversation.backend !== backendId}
                status={running[conversation.id]}
                onNavigate={onNavigate}
              />
            ))}
          </ul>
        </div>
      ))}
    </div>
  )
}
