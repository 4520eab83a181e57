import { useEffect, useRef } from 'react'
import { useChat } from '../chat'
import { follow } from './follow'

/** Feeds the store with every run's status and with the open conversation. Unmounting ends no run. */
export function useFeed(openId: string | undefined): void {
  const { link, store, queries } = useChat()
  const revision = useRef<string>(undefined)

  useEffect(() => {
    function onRevision(next: string): void {
      if (next !== revision.current) void queries.invalidateQueries({ queryKey: ['engine'] })
      revision.current = next
    }
    return follow(link, store, openId, onRevision)
  }, [link, store, queries, openId])
}
