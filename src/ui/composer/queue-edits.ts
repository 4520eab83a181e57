import { useEffect } from 'react'
import { useStore } from 'zustand'
import { draftOf, restoreDraft, setDraft } from '../../chat/drafts'
import { keptKey } from '../../chat/use-kept'
import { useChatView } from '../../chat/view'
import type { ConversationSummary } from '../../engine/api/contract'

/** An open edit of a queued message. `isChanged` is set while it holds words that the queue does not have. */
export type QueueEdit = { text: string; isChanged: boolean }

export const queueEditKey = (id: string, messageKey: string): string => keptKey(id, `queue:${messageKey}`)

/** A message can leave the queue during an edit, as when another tab removes it. The new words then go to the draft. */
export function useRescueQueueEdits(summary: ConversationSummary | undefined): void {
  const { drafts } = useChatView()
  const { id = '', queue = [] } = summary ?? {}
  const orphan = useStore(drafts, ({ texts }) =>
    Object.keys(texts).find(
      (key) => key.startsWith(queueEditKey(id, '')) && !queue.some((it) => queueEditKey(id, it.key) === key),
    ),
  )
  useEffect(() => {
    if (!orphan) return
    const { text, isChanged } = JSON.parse(draftOf(drafts.getState(), orphan) || '{}') as QueueEdit
    setDraft(drafts, orphan, '')
    if (isChanged) restoreDraft(drafts, id, text)
  }, [drafts, id, orphan])
}
