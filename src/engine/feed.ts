import { mergeAll } from '../transcript/merge-deltas'
import type { Changes } from './changes'
import type { FeedMessage } from './contract'
import type { Conversation } from './conversation'
import { problemOf } from './refusal'

const KEEP_ALIVE_MS = 25_000

export type FeedSource = {
  changes: Changes
  status(): FeedMessage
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
  const problems: FeedMessage[] = []
  let sentStatus = ''
  const leaving = new AbortController()
  const { signal } = leaving
  let wake = (): void => {}
  const unlisten = source.changes.listen((id) => {
    if (id === undefined || conversations.has(id)) wake()
  })

  for (const id of ids) {
    source
      .open(id, signal)
      .then(
        (conversation) => conversations.set(id, conversation),
        (error: unknown) => problems.push({ type: 'problem', id, ...problemOf(error) }),
      )
      .finally(() => wake())
  }

  function due(): string {
    const status = JSON.stringify(source.status())
    let text = status === sentStatus ? '' : `data: ${status}\n\n`
    sentStatus = status
    for (const problem of problems.splice(0)) text += `data: ${JSON.stringify(problem)}\n\n`
    for (const [id, { events }] of conversations) {
      const cursor = cursors.get(id)
      const to = events.length
      if (cursor === to) continue
      const from = cursor !== undefined && cursor < to ? cursor : 0
      cursors.set(id, to)
      const message: FeedMessage = { type: 'events', id, from, to, events: mergeAll(events.slice(from)) }
      text += `id: ${[...cursors].map((pair) => pair.join(':')).join(',')}\ndata: ${JSON.stringify(message)}\n\n`
    }
    return text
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
