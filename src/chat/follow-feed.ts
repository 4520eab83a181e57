import { createParser } from 'eventsource-parser'
import type { FeedMessage } from '../engine/contract'
import type { EngineClient } from './engine-client'
import { applyMessage, type ChatStore } from './store'

const RETRY_MS = [100, 500, 1000, 2000]

export type Following = {
  client: EngineClient
  store: ChatStore
  ids: readonly string[]
  onRevision: (revision: string) => void
}

/** Keeps the store up to date until `signal` aborts. Each attempt resumes from what the store holds. */
export async function followFeed({ client, store, ids, onRevision }: Following, signal: AbortSignal): Promise<void> {
  let failures = 0

  async function read(): Promise<void> {
    const { transcripts } = store.getState()
    const cursors = [...transcripts].filter(([id]) => ids.includes(id)).map(([id, { cursor }]) => `${id}:${cursor}`)
    const { ok, body } = await client.openFeed(ids, cursors.join(','), signal)
    if (!ok || !body) return
    const parser = createParser({
      onEvent({ data }) {
        const message = JSON.parse(data) as FeedMessage
        store.setState((state) => applyMessage(state, message))
        if (message.type === 'status') onRevision(message.revision)
        failures = 0
      },
    })
    const reader = body.getReader()
    const decoder = new TextDecoder()
    // An engine in the same page has no socket to close, and learns of an abort only through the body.
    const cancel = (): void => void reader.cancel().catch(() => {})
    signal.addEventListener('abort', cancel)
    try {
      while (!signal.aborted) {
        const { done, value } = await reader.read()
        if (done || signal.aborted) break
        parser.feed(decoder.decode(value, { stream: true }))
      }
    } finally {
      signal.removeEventListener('abort', cancel)
      cancel()
    }
  }

  while (!signal.aborted) {
    // However an attempt ends, the remedy is the same.
    await read().catch(() => {})
    if (signal.aborted) return
    if (failures > 0) store.setState({ feedLost: true })
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]))
  }
}
