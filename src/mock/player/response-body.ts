import type { Send } from './voice'

export const STREAM_HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' }

export type Body = {
  readonly stream: ReadableStream<Uint8Array>
  readonly send: Send
  close(): void
  fail(error: unknown): void
}

/** Keeps the whole request, because Node stops forwarding an abort once a request has been garbage-collected. */
export function openBody(request: Request, onAbandon: () => void): Body {
  const encoder = new TextEncoder()
  let controller: ReadableStreamDefaultController<Uint8Array> | undefined
  const stream = new ReadableStream<Uint8Array>({
    start(started) {
      controller = started
    },
    cancel() {
      if (release()) onAbandon()
    },
  })

  function release(): typeof controller {
    const held = controller
    controller = undefined
    request.signal.removeEventListener('abort', abandon)
    return held
  }
  // Hono's Node server gives a string as the reason when a client has gone, and would log a failed body.
  function abandon(): void {
    const reason: unknown = request.signal.reason
    if (typeof reason === 'string') release()?.close()
    else release()?.error(reason)
    onAbandon()
  }
  if (request.signal.aborted) abandon()
  else request.signal.addEventListener('abort', abandon)

  return {
    stream,
    send: (data) =>
      controller?.enqueue(encoder.encode(`data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`)),
    close: () => release()?.close(),
    fail: (error) => release()?.error(error),
  }
}
