import { type ReactElement, type UIEvent, useState } from 'react'
import { useBackend, useConversations } from '../../chat/lists'
import { useChatState } from '../../chat/view'
import type { ConversationSummary } from '../../engine/api/contract'
import { folderName } from '../format'
import { usePreferences } from '../preferences'
import { ConversationRow } from './conversation-row'

/** Rows are added as the list is scrolled, which Tab and a screen reader do too. */
const PAGE = 60
const AHEAD_PX = 600

const PERIODS = [
  ['Today', 0],
  ['Yesterday', 1],
  ['Last 7 days', 7],
] as const

/** A project's group has its folder's whole path as its key, since two folders can have one name. */
function grouped(
  conversations: readonly ConversationSummary[],
  byProject: boolean,
): Map<string, ConversationSummary[]> {
  const now = new Date()
  const starts = PERIODS.map(([name, days]) => ({
    name,
    at: new Date(now.getFullYear(), now.getMonth(), now.getDate() - days).getTime(),
  }))
  const groups = new Map<string, ConversationSummary[]>()
  for (const conversation of conversations) {
    const name = conversation.pinned
      ? 'Pinned'
      : byProject
        ? (conversation.cwd ?? 'No project')
        : (starts.find(({ at }) => conversation.updatedAt >= at)?.name ?? 'Earlier')
    const group = groups.get(name) ?? []
    group.push(conversation)
    groups.set(name, group)
  }
  return groups
}

export function ConversationList({ openId, onNavigate }: { openId?: string; onNavigate: () => void }): ReactElement {
  const all = useConversations()
  const attention = useChatState((state) => state.attention)
  const backendId = useBackend().data?.id
  const [limit, setLimit] = useState(PAGE)
  const byProject = usePreferences(({ groups }) => groups === 'project')
  const groups = grouped(
    [
      ...all.filter(({ pinned }) => pinned),
      ...all.filter(({ id, pinned }, at) => !pinned && (at < limit || id === openId || attention?.[id])),
    ],
    byProject,
  )
  function onScroll({ currentTarget: box }: UIEvent): void {
    if (limit < all.length && box.scrollHeight - box.scrollTop - box.clientHeight < AHEAD_PX) setLimit(limit + PAGE)
  }
  return (
    <div onScroll={onScroll} className="min-h-0 grow overflow-y-auto px-2.5 pb-2">
      {[...groups].map(([name, conversations]) => (
        <div key={name}>
          <h2 title={name} className="mx-2 mt-4 mb-1 truncate text-xs font-semibold text-soft">
            {folderName(name)}
          </h2>
          <ul className="grid grid-cols-1 gap-0.5">
            {conversations.map((conversation) => (
              <ConversationRow
                key={conversation.id}
                conversation={conversation}
                open={conversation.id === openId}
                elsewhere={backendId !== undefined && conversation.backend !== backendId}
                onNavigate={onNavigate}
              />
            ))}
          </ul>
        </div>
      ))}
    </div>
  )
}
