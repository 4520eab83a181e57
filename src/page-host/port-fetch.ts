/* A request to a worker. Each has a port of its own, and its response is read only as fast as the page reads it. */

export type PortRequest = { url: string; init: Pick<RequestInit, 'method' | 'headers' | 'body'>; port: MessagePort }
type Head = { status: number; headers: [string, string][]; hasBody: boolean }
type Reply = { head?: Head; chunk?: Uint8Array; error?: string }

export async function fetchThrough(
  send: (request: PortRequest) => void,
  url: string,
  { method, headers, body, signal }: RequestInit,
): Promise<Response> {
  signal?.throwIfAborted()
  const { port1: port, port2 } = new MessageChannel()
  let fail = (_: unknown): void => {}
  const next = (): Promise<Reply> =>
    new Promise((resolve, reject) => {
      fail = reject
      port.onmessage = ({ data }: MessageEvent<Reply>) => (data.error ? reject(new Error(data.error)) : resolve(data))
    })
  function close(): void {
    signal?.removeEventListener('abort', close)
    port.postMessage('close')
    port.close()
    fail(signal?.reason)
  }
  signal?.addEventListener('abort', close)
  send({ url, init: { method, headers, body }, port: port2 })
  const { head } = await next()
  if (!head?.hasBody) close()
  const source: UnderlyingDefaultSource<Uint8Array> = {
    async pull(controller) {
      signal?.throwIfAborted()
      port.postMessage('read')
      const { chunk } = await next()
      if (chunk) return controller.enqueue(chunk)
      close()
      controller.close()
    },
    cancel: close,
  }
  return new Response(head?.hasBody ? new ReadableStream(source) : null, head)
}

/** The worker's side of `fetchThrough`. */
export async function answerThrough(
  fetch: (request: Request) => Response | Promise<Response>,
  { url, init, port }: PortRequest,
): Promise<void> {
  const aborter = new AbortController()
  const post = (reply: Reply): void => port.postMessage(reply)
  const postError = (error: unknown): void => post({ error: String(error) })
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined
  const cancel = (): void => void reader?.cancel().catch(() => {})
  port.onmessage = ({ data }) => {
    if (data === 'read') return void reader?.read().then(({ value }) => post({ chunk: value }), postError)
    aborter.abort()
    cancel()
    port.close()
  }
  try {
    const { status, headers, body } = await fetch(
      new Request(`http://engine${url}`, { ...init, signal: aborter.signal }),
    )
    reader = body?.getReader()
    if (aborter.signal.aborted) cancel()
    else post({ head: { status, headers: [...headers], hasBody: body !== null } })
  } catch (error) {
    postError(error)
  }
}
