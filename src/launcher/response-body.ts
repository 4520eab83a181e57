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

/** All that has arrived since the last read comes as one chunk. A broken connection is reported after its last bytes. */
export function bodyOf(message: IncomingMessage): ReadableStream<Uint8Array<ArrayBuffer>> {
  const isLive = /event-stream|ndjson|text\/plain/.test(message.headers['content-type'] ?? '')
  const chunks: Buffer[] = []
  let size = 0
  let readAt = Number.NEGATIVE_INFINITY
  let end: { error?: Error | null } | undefined
  let wake = (): void => {}
  message.on('data', (chunk: Buffer) => {
    chunks.push(chunk)
    size += chunk.length
    if (size > MOST_UNREAD) message.pause()
    wake()
  })
  finished(message, (error) => {
    end = { error: error?.code === 'ECONNRESET' ? new Error('other side closed') : error }
    wake()
  })
  return new ReadableStream(
    {
      async pull(controller) {
        while (size === 0 && !end) await new Promise<void>((resolve) => (wake = resolve))
        if (size === 0) return end?.error ? controller.error(end.error) : controller.close()
        const now = performance.now()
        if (isLive && !message.complete && size < FULL_READ && now - readAt < 2 * BATCH_MS) rest(message)
        readAt = now
        size = 0
        controller.enqueue(Buffer.concat(chunks.splice(0)))
        message.resume()
      },
      cancel: () => void message.destroy(),
    },
    { highWaterMark: 0 },
  )
}
