import { type Backend, BackendError, type BackendOptions, type Entry, type RunInput } from '../backend'
import { checkEndpoint, findEndpoint } from '../endpoint'
import { withExtraFields } from '../extras'
import { fixedOffer } from '../fixed-offer'
import { getStream, postForStream } from '../http'
import { streamRun } from '../stream-run'
import { withTimeout } from '../with-timeout'
import { AiSdkDecoder } from './decoder'
import { buildHistory, type Message, messagesOf } from './messages'

const RESUME_PROBE_MS = 500

/** The SDK refuses a system message among the others, so the system prompt has a field of its own. */
export function aiSdkRequest(
  options: BackendOptions,
  input: RunInput,
): { messages: Message[] } & Record<string, unknown> {
  const { model, system } = options
  const messages = messagesOf(input.sessionId, input.past ?? [])
  const last = messages.at(-1)
  const messageId = last?.role === 'assistant' ? last.id : undefined
  // The protocol has no field for tools. This is the shape that `streamText` takes, so that a route can pass them on.
  const declared = input.client?.tools.map(({ name, ...tool }) => [name, tool] as const)
  const tools = declared?.length ? Object.fromEntries(declared) : undefined
  return withExtraFields(options, input, {
    id: input.sessionId,
    tools,
    messages,
    trigger: 'submit-message',
    messageId,
    model,
    system,
  })
}

/** `bookmark` is for a run that another request started. It yields nothing unless the server can resume streams. */
export function createAiSdk(options: BackendOptions): Backend & { bookmark(input: RunInput): Promise<Entry[]> } {
  let path: string | undefined
  let canResume: Promise<boolean> | undefined

  /** https://ai-sdk.dev/docs/ai-sdk-ui/chatbot-resume-streams. It answers 204 while no stream is active. */
  async function openResumed(sessionId: string, signal: AbortSignal): Promise<Response> {
    path ??= await findEndpoint(options)
    const url = (options.url + path).replace(/\/$/, '')
    return getStream({ ...options, url }, `/${encodeURIComponent(sessionId)}/stream`, signal)
  }
  async function bookmark({ sessionId, willRejoin }: RunInput): Promise<Entry[]> {
    if (!willRejoin) return []
    const probing = new AbortController()
    const isFirst = !canResume
    canResume ??= openResumed(sessionId, probing.signal)
      .then(({ status, headers }) => status === 204 || /event-stream/.test(headers.get('content-type') ?? ''))
      .catch(() => false)
      .finally(() => probing.abort())
    const isResumable = await withTimeout(isFirst ? RESUME_PROBE_MS : 0, canResume)
    return isResumable ? [{ at: options.now(), type: 'bookmark', value: sessionId }] : []
  }
  function read(response: Response, { sessionId, resume }: RunInput, signal: AbortSignal): AsyncIterable<Entry> {
    const decoder = new AiSdkDecoder({
      rootId: sessionId,
      onViolation: options.onViolation,
      waiting: resume?.openCalls,
    })
    return streamRun(options, response, { protocol: 'ai-sdk', decoder }, signal)
  }

  return {
    protocol: 'ai-sdk',
    buildHistory,
    bookmark,
    offer: fixedOffer(),
    check: () => checkEndpoint(options),
    async *run(input, signal) {
      path ??= await findEndpoint(options)
      const response = await postForStream(options, path, aiSdkRequest(options, input), signal)
      if (!response.headers.has('x-vercel-ai-ui-message-stream'))
        options.onViolation?.('The response lacks the header x-vercel-ai-ui-message-stream.')
      yield* await bookmark(input)
      yield* read(response, input, signal)
    },
    async *rejoin(input, signal) {
      const response = await openResumed(input.sessionId, signal)
      if (response.status === 204) throw new BackendError('gone', 'The server no longer has the stream.')
      yield { at: options.now(), type: 'connection', isLost: false, replays: true }
      yield* read(response, input, signal)
    },
  }
}
