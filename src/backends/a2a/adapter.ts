import * as v from 'valibot'
import { adkResponseTo } from '../adk/calls'
import { type Backend, BackendError, type BackendOptions, type Entry, type Resume, type RunInput } from '../backend'
import { withExtraFields } from '../extras'
import { jsonIn, messageIn, recordOf, stringIn } from '../fields'
import { fixedOffer } from '../fixed-offer'
import { HttpError, readJson, send } from '../http'
import { partsOf } from '../prompt-parts'
import { type Seen, seenIn } from '../seen'
import { streamRun } from '../stream-run'
import { type Endpoint, endpointOf, findCard } from './card'
import { A2aDecoder, TEXT_ASK } from './decoder'
import { stateOf } from './wire'

/** Each method's name in version 1.0, and in 0.3. */
const METHODS = {
  stream: ['SendStreamingMessage', 'message/stream'],
  send: ['SendMessage', 'message/send'],
  get: ['GetTask', 'tasks/get'],
  subscribe: ['SubscribeToTask', 'tasks/resubscribe'],
  cancel: ['CancelTask', 'tasks/cancel'],
} as const

function idsIn(bookmark = ''): { taskId?: string; contextId?: string } {
  const { taskId, contextId } = recordOf(jsonIn(bookmark))
  return { taskId: stringIn(taskId) || undefined, contextId: stringIn(contextId) || undefined }
}

function replyParts({ answers }: Resume): Record<string, unknown>[] {
  return answers.map(({ ask, reply }) => {
    if (!ask.id.startsWith(TEXT_ASK))
      return { data: adkResponseTo(ask, reply), metadata: { adk_type: 'function_response' } }
    if (reply.decision === 'reject') return { text: reply.reason || 'I decline to answer.' }
    return {
      text: Object.values(reply.content ?? {})
        .map(String)
        .join('\n'),
    }
  })
}

/** A2A has no system role, so a system prompt leads the first message of a context. */
function messageFor({ system }: BackendOptions, input: RunInput, isLegacy: boolean): object {
  const { taskId, contextId } = idsIn(input.bookmark)
  const { words, media } = partsOf(input)
  const files = media.map(({ name, mediaType, data }) =>
    isLegacy ? { file: { name, mimeType: mediaType, bytes: data } } : { raw: data, filename: name, mediaType },
  )
  const text = system && !contextId ? `${system}\n\n${words}` : words
  const parts: Record<string, unknown>[] = input.resume ? replyParts(input.resume) : [{ text }, ...files]
  // `randomUUID` is missing in a page that is served over plain HTTP.
  const ids = {
    messageId: crypto.getRandomValues(new Uint32Array(4)).join('-'),
    contextId,
    taskId: input.resume && taskId,
  }
  if (!isLegacy) return { ...ids, role: 'ROLE_USER', parts }
  return {
    ...ids,
    kind: 'message',
    role: 'user',
    parts: parts.map((part) => ({ kind: Object.keys(part)[0], ...part })),
  }
}

export function createA2a(options: BackendOptions): Backend {
  const { url, now, onViolation } = options
  let known: { card: Record<string, unknown>; endpoint: Endpoint } | undefined

  async function locate(): Promise<NonNullable<typeof known>> {
    const card = await findCard(url, (address) =>
      readJson({ ...options, url: address }, 'an A2A agent', v.unknown(), '').catch((error: unknown) => {
        const isAbsent =
          error instanceof HttpError
            ? error.status !== 401 && error.status < 500
            : (error as BackendError).code === 'not_an_agent'
        if (!isAbsent) throw error
      }),
    )
    if (!card)
      throw new BackendError(
        'not_an_agent',
        `${url} has no agent card at /.well-known/agent-card.json. Check the address.`,
      )
    return (known = { card, endpoint: endpointOf(card, url) })
  }

  /** A reply in plain JSON is turned into a stream of one frame. */
  async function call(method: keyof typeof METHODS, params: object, signal?: AbortSignal): Promise<Response> {
    const { isLegacy, tenant, ...endpoint } = (known ?? (await locate())).endpoint
    const target = { ...options, url: endpoint.url, protocolHeaders: isLegacy ? undefined : { 'a2a-version': '1.0' } }
    const body = { jsonrpc: '2.0', id: 1, method: METHODS[method][isLegacy ? 1 : 0], params: { tenant, ...params } }
    const accept = method === 'stream' || method === 'subscribe' ? 'text/event-stream' : 'application/json'
    const response = await send(target, '', {
      body,
      signal,
      hasNoTimeout: method !== 'get' && method !== 'cancel',
      accept,
    })
    if (!/json/.test(response.headers.get('content-type') ?? '')) return response
    return new Response(`data: ${(await response.text()).replace(/[\r\n]+/g, ' ')}\n\n`)
  }

  function read(
    response: Response,
    { sessionId, resume }: RunInput,
    signal: AbortSignal,
    seen?: Seen,
  ): AsyncGenerator<Entry> {
    const decoder = new A2aDecoder({ rootId: sessionId, onViolation, waiting: resume?.openCalls, seen })
    return streamRun(options, response, { protocol: 'a2a', decoder }, signal)
  }

  return {
    protocol: 'a2a',
    async check() {
      await locate()
    },
    async agents() {
      const { name, description } = (await locate()).card
      return [{ id: stringIn(name), description: stringIn(description) || undefined }]
    },
    offer: fixedOffer({ caveat: 'An agent that takes only text refuses or ignores a picture or a PDF.' }),

    async *run(input, signal) {
      const { isLegacy, streams } = (known ?? (await locate())).endpoint
      const params = withExtraFields(options, input, { message: messageFor(options, input, isLegacy) })
      yield* read(await call(streams ? 'stream' : 'send', params, signal), input, signal)
    },

    /** A task's stream is not replayed. Its snapshot holds what was missed, and a subscription brings the rest. */
    async *rejoin(input, signal) {
      const { taskId: id } = idsIn(input.bookmark)
      const snapshot = await (await call('get', { id }, signal)).text()
      const { result, error } = recordOf(jsonIn(snapshot.slice('data:'.length)))
      if (error || !result) throw new BackendError('gone', messageIn(error) ?? 'The server no longer has the task.')
      const isLive = /^(submitted|working)$/.test(stateOf(recordOf(result).status)) && known?.endpoint.streams
      const updates = isLive ? (await call('subscribe', { id }, signal)).body : null
      // A server of version 0.3 need not open a subscription with the task, so the snapshot goes first in any case.
      const joined = new TransformStream({ start: (stream) => stream.enqueue(new TextEncoder().encode(snapshot)) })
      yield { at: now(), type: 'connection', isLost: false }
      for await (const entry of read(
        new Response(updates?.pipeThrough(joined) ?? snapshot),
        input,
        signal,
        seenIn(input.seen),
      )) {
        // The task may have ended between the two requests. The next attempt will find out how.
        if (entry.type === 'frame' && recordOf(jsonIn(entry.data)).error)
          return yield { at: now(), type: 'end', kind: 'disconnected' }
        yield entry
      }
    },

    async cancel(_, bookmark) {
      const { taskId: id } = idsIn(bookmark)
      if (id) await call('cancel', { id })
    },
  }
}
