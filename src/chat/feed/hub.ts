import { createParser } from 'eventsource-parser'
import type { FeedMessage, Problem } from '../../engine/api/contract'
import type { EngineClient } from '../engine-client'

const RETRY_MS = [100, 500, 1000, 2000]
/** The engine sends a keep-alive every 6 seconds. A connection that died during sleep gives no error, so it is timed out. */
const SILENT_MS = 15_000

/** A tab's open conversation, if any, and how much of it the tab has. */
export type Interest = { id?: string; cursor?: number }
export type LinkMessage = FeedMessage | { type: 'lost'; cause: 'unreachable' | 'token'; message?: string }

/** Delivers the status and one conversation's events, each exactly once, until the function returned is called. */
export type FeedLink = (interest: Interest, deliver: (message: LinkMessage) => void) => () => void

type Reader = Interest & { deliver: (message: LinkMessage) => void }

/** One connection to the engine for any number of readers. It reconnects from their cursors whenever the readers change. */
export function createFeedHub(openFeed: EngineClient['openFeed']): FeedLink {
  const readers = new Set<Reader>()
  let current = new AbortController()

  function share(message: LinkMessage): void {
    for (const reader of readers) {
      if ('id' in message && message.id !== reader.id) continue
      if (message.type === 'events') {
        reader.cursor = message.to
      }
      reader.deliver(message)
    }
  }

  /** Merged deltas cannot be split, so readers of one conversation with different cursors all get a snapshot. */
  function wanted(): { ids: string[]; lastEventId: string } {
    const cursors = new Map<string, number | undefined>()
    for (const { id, cursor } of readers) {
      if (id !== undefined) cursors.set(id, !cursors.has(id) || cursors.get(id) === cursor ? cursor : undefined)
    }
    const known = [...cursors].filter(([, cursor]) => cursor !== undefined)
    return { ids: [...cursors.keys()], lastEventId: known.map((pair) => pair.join(':')).join(',') }
  }

  /** Resolves when the connection ends, with the engine's refusal if there was one. */
  async function read(
    attempt: AbortController,
    onMessage: () => void,
  ): Promise<Partial<Problem> & { status?: number }> {
    const { signal } = attempt
    let watchdog = setTimeout(() => attempt.abort('silent'), SILENT_MS)
    try {
      const { ids, lastEventId } = wanted()
      const response = await openFeed(ids, lastEventId, signal)
      if (!response.ok) return { ...((await response.json().catch(() => ({}))) as object), status: response.status }
      const stream = response.body?.getReader()
      // An engine in the same page has no socket to close, and learns of an abort only through the body.
      const cancel = (): void => void stream?.cancel().catch(() => {})
      if (signal.aborted) cancel()
      signal.addEventListener('abort', cancel)
      const parser = createParser({ onEvent: ({ data }) => signal.aborted || share(JSON.parse(data) as FeedMessage) })
      const decoder = new TextDecoder()
      for (let next = await stream?.read(); next && !next.done; next = await stream?.read()) {
        clearTimeout(watchdog)
        watchdog = setTimeout(() => attempt.abort('silent'), SILENT_MS)
        parser.feed(decoder.decode(next.value, { stream: true }))
        onMessage()
      }
      return {}
    } finally {
      clearTimeout(watchdog)
      attempt.abort()
    }
  }

  async function follow({ signal }: AbortController): Promise<void> {
    let failures = 0
    while (!signal.aborted && readers.size > 0) {
      const attempt = new AbortController()
      signal.addEventListener('abort', () => attempt.abort(), { signal: attempt.signal })
      const { status, message } = (await read(attempt, () => (failures = 0)).catch(() => undefined)) ?? {}
      if (signal.aborted) return
      // A connection that was closed usually comes back at once, so only a second failure or a silence is reported.
      if (failures > 0 || attempt.signal.reason === 'silent')
        share({ type: 'lost', cause: status === 401 ? 'token' : 'unreachable', message })
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]))
    }
  }

  function reconnect(): void {
    current.abort()
    const next = new AbortController()
    current = next
    // Switching conversations unsubscribes and subscribes. Batching the two costs one reconnect.
    queueMicrotask(() => void follow(next))
  }

  return (interest, deliver) => {
    const reader = { ...interest, deliver }
    readers.add(reader)
    reconnect()
    return () => {
      if (readers.delete(reader)) reconnect()
    }
  }
}
