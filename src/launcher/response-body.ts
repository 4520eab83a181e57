import type { IncomingMessage } from 'node:http'
import { finished } from 'node:stream'
import { BATCH_MS } from '../transcript/batch-timer'

/** A read of this size or more is no trickle of tokens, and more is likely to wait behind it. */
const FULL_READ = 32 * 1024
const MOST_UNREAD = 1024 * 1024

type Handle = { reading?: boolean; readStop?(): void; readStart?(): void }

/**
 * Leaves what arrives with the operating system until the next batch is due, so that the process wakes once for many
 * tokens. `pause()` would go on reading into a buffer, and only the socket's handle can stop that. Where a runtime has no
 * such handle, nothing rests.
 */
function rest({ socket }: IncomingMessage): void {
  const handle = (): Handle | undefined => (socket as { _handle?: Handle } | null)?._handle
  handle()?.readStop?.()
  setTimeout(() => handle()?.reading && handle()?.readStart?.(), BATCH_MS)
}

/** TLS hands over one record at a time, however much is waiting. So a read is all that one turn of the event loop brings. */
function pace(message: IncomingMessage): void {
  let size = 0
  let readAt = Number.NEGATIVE_INFINITY
  function endRead(): void {
    const now = performance.now()
    if (!message.complete && size < FULL_READ && now - readAt < 2 * BATCH_MS) rest(message)
    readAt = now
    size = 0
  }
  message.on('data', (chunk: Buffer) => {
    if (size === 0) setImmediate(endRead)
    size += chunk.length
  })
}

/** All that has arrived since the last read comes as one chunk. A broken connection is reported after its last bytes. */
export function bodyOf(message: IncomingMessage): ReadableStream<Uint8Array<ArrayBuffer>> {
  if (/event-stream|ndjson|text\/plain/.test(message.headers['content-type'] ?? '')) pace(message)
  const chunks: Buffer[] = []
  let size = 0
  let end: { error?: Error | null } | undefined
  let wake = (): void => {}
  function add(chunk: Buffer): void {
    chunks.push(chunk)
    size += chunk.length
    if (size > MOST_UNREAD) message.pause()
    wake()
  }
  message.on('data', add)
  finished(message, (error) => {
    // A message that breaks while it is paused still holds bytes, and never emits them.
    message.off('data', add).pause()
    const held = message.read() as Buffer | null
    if (held) add(held)
    end = { error: error?.code === 'ECONNRESET' ? new Error('other side closed') : error }
    wake()
  })
  return new ReadableStream(
    {
      async pull(controller) {
        while (size === 0 && !end) await new Promise<void>((resolve) => (wake = resolve))
        if (size === 0) return end?.error ? controller.error(end.error) : controller.close()
        size = 0
        controller.enqueue(Buffer.concat(chunks.splice(0)))
        message.resume()
      },
      cancel: () => void message.destroy(),
    },
    { highWaterMark: 0 },
  )
}
