import { useEffect, useRef } from 'react'
import { useChat } from '../chat'
import { follow } from './follow'

/** Feeds the store with every run's status and with the open conversation. Unmounting ends no run. */
export function useFeed(openId: string | undefined): void {
  const { link, store, queries } = useChat()
  const seen = useRef<Readonly<Record<string, string>>>({})

  useEffect(() => {
    return follow(link, store, openId, (revisions) => {
      for (const [list, revision] of Object.entries(revisions))
        if (revision !== seen.current[list]) void queries.invalidateQueries({ queryKey: [list] })
      seen.current = revisions
    })
  }, [link, store, queries, openId])
}
