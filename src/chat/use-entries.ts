import { useEffect, useState } from 'react'
import type { Entry } from '../backends/backend'
import type { Entries } from '../engine/api/contract'
import { useChat } from './chat'

const READ_EVERY_MS = 250

/** `entries` is only appended to, in place, so a reader can continue from the `length` that it last saw. */
export type EntryLog = { entries: readonly Entry[]; length: number; error?: string }

/** A conversation's frames and events. The feed carries no frames, so they are fetched whenever its cursor advances. */
export function useEntries(id: string): EntryLog {
  const { client, store } = useChat()
  const [log, setLog] = useState<EntryLog>({ entries: [], length: 0 })

  useEffect(() => {
    let entries: Entry[] = []
    let position = 0
    let readAt: number | undefined
    let timer: ReturnType<typeof setTimeout> | undefined
    let stopped = false

    async function read(): Promise<void> {
      const cursor = store.getState().transcripts.get(id)?.cursor
      let hasMore = false
      try {
        if (cursor !== readAt) {
          const page = await client.request<Entries>(
            'GET',
            `/conversations/${encodeURIComponent(id)}/entries?from=${position}`,
          )
          if (page.from === 0) entries = []
          for (const entry of page.entries) entries.push(entry)
          position = page.to
          hasMore = page.more === true
          if (!hasMore) readAt = cursor
          setLog({ entries, length: entries.length })
        }
      } catch (error) {
        setLog({ entries, length: entries.length, error: (error as Error).message })
      }
      if (!stopped) timer = setTimeout(read, hasMore ? 0 : READ_EVERY_MS)
    }

    void read()
    return () => {
      stopped = true
      clearTimeout(timer)
    }
  }, [client, store, id])

  return log
}
