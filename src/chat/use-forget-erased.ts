import { useEffect } from 'react'
import { useChat } from './chat'
import { forgetDrafts } from './drafts'
import { useErasedIds } from './lists'

/** The engine lists erased conversations permanently, so this also covers those erased while the browser was closed. */
export function useForgetErased(openId: string | undefined): void {
  const { drafts, store, queries } = useChat()
  const erasedIds = useErasedIds()
  useEffect(() => {
    const ids = new Set(erasedIds)
    if (ids.size === 0) return
    forgetDrafts(drafts, ids)
    void drafts.filesLoaded?.then(() => forgetDrafts(drafts, ids))
    queries.removeQueries({ queryKey: ['file'], predicate: ({ queryKey }) => ids.has(queryKey[1] as string) })
    store.setState(({ transcripts, deleted }) => ({
      transcripts: new Map([...transcripts].filter(([id]) => !ids.has(id))),
      deleted: deleted.filter((id) => !ids.has(id)),
      ...(openId && ids.has(openId) && { problem: { id: openId, message: 'This conversation has been deleted.' } }),
    }))
  }, [erasedIds, openId, drafts, store, queries])
}
