import type { AgentEvent } from '../../transcript/events'
import { MB } from '../../transcript/limits'
import { mergeAll } from '../../transcript/merge-deltas'
import { problemOf } from '../api/api-error'
import type { FeedMessage, Tail } from '../api/contract'
import type { Changes } from '../conversation/changes'
import type { ConversationLog } from '../conversation/conversation-log'

const KEEP_ALIVE_MS = 6000
const FEW = 10
const GATHER_MS = 20
const HEAD_START_MS = 100
/** A page takes each message in one task, which must stay short. */
const MOST_EVENTS = 500
const MOST_OUTPUT = 4 * MB

export type FeedSource = {
  changes: Changes
  status(): FeedMessage
  isStored(id: string): boolean
  tail(id: string): Promise<Tail | undefined>
  /** `signal` aborts when the reader leaves. */
  open(id: string, signal: AbortSignal, isResumed: boolean): Promise<ConversationLog>
}

/** An event id lists a position in each open conversation's log, as in `a1:12,b7:40`. */
function parseCursors(lastEventId: string): Map<string, number> {
  return new Map([...lastEventId.matchAll(/([\w-]+):(\d+)/g)].map(([, id = '', position]) => [id, Number(position)]))
}

function endOfMessage(events: readonly AgentEvent[], from: number): number {
  let to = from
  for (let output = 0; to < Math.min(events.length, from + MOST_EVENTS) && output < MOST_OUTPUT; to++) {
    const event = events[to] as AgentEvent
    output += event.type === 'result' ? event.output.length : 'delta' in event ? event.delta.length : 0
  }
  return to
}

/**
 * One reader's stream. Nothing is queued for it: each time it is ready for more, it is sent the difference between
 * its cursors and the logs, so a stalled reader costs no memory and slows no run.
 */
export function openFeed(source: FeedSource, ids: readonly string[], lastEventId: string): ReadableStream<Uint8Array> {
  const resumed = parseCursors(lastEventId)
  const cursors = new Map([...resumed].filter(([id]) => ids.includes(id)))
  const conversations = new Map<string, ConversationLog>()
  /** For each conversation that could not be opened, the revision of the list at that time. */
  const failed = new Map<string, string>()
  const notes: FeedMessage[] = []
  let sentStatus = ''
  let statusChanged = true
  const leaving = new AbortController()
  const { signal } = leaving
  let wake: (comment?: string) => void = () => {}
  let keepAlive: ReturnType<typeof setTimeout> | undefined
  const unlisten = source.changes.listen((id) => {
    statusChanged ||= id === undefined
    if (id === undefined || conversations.has(id)) wake()
  })

  async function open(id: string): Promise<ConversationLog> {
    const tail = cursors.has(id) ? undefined : await source.tail(id)
    if (tail) {
      notes.push({ type: 'tail', id, skipped: tail.skipped, events: mergeAll(tail.events) })
      wake()
      // Reading the rest takes a core, which the page needs first.
      await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS))
    }
    return source.open(id, signal, cursors.has(id))
  }

  function follow(id: string): void {
    const revision = source.changes.revisions.conversations
    open(id)
      .then(
        (log) => {
          if (log.areCursorsInvalid) cursors.delete(id)
          conversations.set(id, log)
        },
        (error: unknown) => {
          notes.push({ type: 'problem', id, ...problemOf(error) })
          cursors.delete(id)
          failed.set(id, revision)
        },
      )
      .finally(() => wake())
  }
  ids.forEach(follow)

  /** An undo or an import can bring a conversation that could not be opened. */
  function retryFailed(): void {
    for (const [id, revision] of failed) {
      if (revision === source.changes.revisions.conversations || !source.isStored(id)) continue
      failed.delete(id)
      follow(id)
    }
  }

  /** The id names every open conversation, so a batch carries it once, on its last message. */
  function due(): string {
    retryFailed()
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
      const to = endOfMessage(events, from)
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

  /** Resolves with a comment if a keep-alive is due. No message resets its timer, which would cost each delta time. */
  function change(): Promise<string> {
    keepAlive ??= setTimeout(() => {
      keepAlive = undefined
      wake(': alive\n\n')
    }, KEEP_ALIVE_MS)
    return new Promise((resolve) => (wake = (comment = '') => resolve(comment)))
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
        clearTimeout(keepAlive)
        wake()
      },
    },
    { highWaterMark: 0 },
  )
}
