import { useEffect, useRef } from 'react'
import { useChat } from './chat'
import { followFeed } from './follow-feed'

/** Feeds the store with every run's status and with the open conversation. Unmounting ends no run. */
export function useFeed(openId: string | undefined): void {
  const { client, store, queries } = useChat()
  const revision = useRef<string>(undefined)

  useEffect(() => {
    const aborter = new AbortController()
    function onRevision(next: string): void {
      if (next !== revision.current) void queries.invalidateQueries({ queryKey: ['engine'] })
      revision.current = next
    }
    void followFeed({ client, store, ids: openId ? [openId] : [], onRevision }, aborter.signal)
    return () => aborter.abort()
  }, [client, store, queries, openId])
}
