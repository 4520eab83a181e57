import { mergeAll } from '../transcript/merge-deltas'
import type { Changes } from './changes'
import type { FeedMessage } from './contract'
import type { Conversation } from './conversation'
import type { Tail } from './log-tail'
import { problemOf } from './refusal'

const KEEP_ALIVE_MS = 25_000
const FEW = 10
const GATHER_MS = 20
const HEAD_START_MS = 100
/** A page takes each message in one task, which must stay short. */
const MOST_EVENTS = 500

export type FeedSource = {
  changes: Changes
  status(): FeedMessage
  tail(id: string): Promise<Tail | undefined>
  /** `signal` aborts when the reader leaves. */
  open(id: string, signal: AbortSignal): Promise<Conversation>
}

/** An event id lists a position in each open conversation's log, as in `a1:12,b7:40`. */
function parseCursors(lastEventId: string): Map<string, number> {
  return new Map([...lastEventId.matchAll(/([\w-]+):(\d+)/g)].map(([, id = '', position]) => [id, Number(position)]))
}

/**
 * One reader's stream. Nothing is queued for it: each time it is ready for more, it is sent the difference between
 * its cursors and the logs, so a stalled reader costs no memory and slows no run.
 */
export function openFeed(source: FeedSource, ids: readonly string[], lastEventId: string): ReadableStream<Uint8Array> {
  const resumed = parseCursors(lastEventId)
  const cursors = new Map([...resumed].filter(([id]) => ids.includes(id)))
  const conversations = new Map<string, Conversation>()
  const notes: FeedMessage[] = []
  let sentStatus = ''
  let statusChanged = true
  const leaving = new AbortController()
  const { signal } = leaving
  let wake = (): void => {}
  const unlisten = source.changes.listen((id) => {
    statusChanged ||= id === undefined
    if (id === undefined || conversations.has(id)) wake()
  })

  async function open(id: string): Promise<Conversation> {
    const tail = cursors.has(id) ? undefined : await source.tail(id)
    if (tail) {
      notes.push({ type: 'tail', id, skipped: tail.skipped, events: mergeAll(tail.events) })
      wake()
      // Reading the rest takes a core, which the page needs first.
      await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS))
    }
    return source.open(id, signal)
  }

  for (const id of ids) {
    open(id)
      .then(
        (conversation) => {
          if (conversation.shifted) cursors.delete(id)
          conversations.set(id, conversation)
        },
        (error: unknown) => notes.push({ type: 'problem', id, ...problemOf(error) }),
      )
      .finally(() => wake())
  }

  /** The id names every open conversation, so a batch carries it once, on its last message. */
  function due(): string {
    const status = statusChanged ? JSON.stringify(source.status()) : sentStatus
    const messages = status === sentStatus ? [] : [status]
    sentStatus = status
    statusChanged = false
    for (const note of notes.splice(0)) messages.push(JSON.stringify(note))
    let moved = false
    for (const [id, { events }] of conversations) {
      const cursor = cursors.get(id)
      if (cursor === events.length) continue
      const from = cursor !== undefined && cursor < events.length ? cursor : 0
      const to = Math.min(events.length, from + MOST_EVENTS)
      cursors.set(id, to)
      moved = true
      const lastAt = events.at(-1)?.at ?? 0
      messages.push(
        JSON.stringify({
          type: 'events',
          id,
          from,
          to,
          lastAt,
          events: mergeAll(events.slice(from, to)),
          ...(to < events.length && { more: true }),
        } satisfies FeedMessage),
      )
    }
    const eventId = moved ? `id: ${[...cursors].map((pair) => pair.join(':')).join(',')}\n` : ''
    return messages.map((json, at) => `${at === messages.length - 1 ? eventId : ''}data: ${json}\n\n`).join('')
  }

  /** Resolves with a comment to send if nothing happens for a long time. */
  function change(): Promise<string> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, KEEP_ALIVE_MS, ': alive\n\n')
      wake = () => {
        clearTimeout(timer)
        resolve('')
      }
    })
  }

  const encoder = new TextEncoder()
  return new ReadableStream(
    {
      async pull(controller) {
        // Many conversations tick out of step, and would each wake the reader on their own.
        if (ids.length > FEW) await new Promise((resolve) => setTimeout(resolve, GATHER_MS))
        while (!signal.aborted) {
          const text = due() || (await change())
          if (text && !signal.aborted) return controller.enqueue(encoder.encode(text))
        }
      },
      cancel() {
        leaving.abort()
        unlisten()
        wake()
      },
    },
    { highWaterMark: 0 },
  )
}
