import { agUiRun, createAgUi } from './ag-ui/adapter'
import { aiSdkRequest, createAiSdk } from './ai-sdk/adapter'
import { AnyDecoder, loadReaders } from './any-decoder'
import { type Backend, BackendError, type BackendOptions, type Entry, type RunInput } from './backend'
import { checkEndpoint } from './endpoint'
import { fillIn } from './extras'
import { buildTextHistory } from './history'
import { HttpError, postForStream } from './http'
import { createOpenAi, openAiRequest } from './openai/adapter'
import { PROTOCOL_IDS, PROTOCOLS, type Protocol } from './protocols'
import { recognise } from './recognise'
import { createSse } from './sse/adapter'
import { configurationFor, GUESSED, type RequestShape, shapeFromError, USUAL_FIELDS } from './sse/request-shape'
import { streamRun } from './stream-run'

const isRefusal = (error: unknown): error is HttpError =>
  error instanceof HttpError && [400, 422].includes(error.status)

/** The request bodies to try, in order. A strict server rejects unknown fields before it runs anything. */
function bodiesFor(options: BackendOptions, input: RunInput, agUi: ReturnType<typeof agUiRun>['body']): object[] {
  const aiSdk = aiSdkRequest(options, input)
  const systemMessages = agUi.messages.length - aiSdk.messages.length
  const messages = agUi.messages.map((message, index) => ({
    parts: [{ type: 'text', text: message.content }],
    ...message,
    ...aiSdk.messages[index - systemMessages],
  }))
  const usual = fillIn(usualFieldsAt(options.url), options, input) as object
  return [{ ...usual, ...aiSdk, ...agUi, messages, stream: true }, agUi, aiSdk, openAiRequest(options, input)]
}

/** At the AI SDK's usual route, `message` means something else. */
function usualFieldsAt(url: string): Record<string, string> {
  return url.endsWith('/api/chat') ? {} : USUAL_FIELDS
}

/**
 * For an endpoint of AG-UI, the AI SDK, Chat Completions or a person's own, which look alike until they are sent a
 * prompt. The first prompt goes in a request that is valid in all of them, and its reply decides.
 */
export function createUndecided(options: BackendOptions): Backend {
  const aiSdk = createAiSdk(options)
  /** The protocols that keep more in their history than text. */
  const adapters: Partial<Record<string, Backend>> = { 'ag-ui': createAgUi(options), 'ai-sdk': aiSdk }
  let chosen: Backend | undefined

  /** `isFirstBody` says that the server took the request that holds every field. */
  function adapterFor(protocol: Protocol, isFirstBody: boolean): Backend {
    const body = { ...(isFirstBody && usualFieldsAt(options.url)), ...options.body }
    if (protocol === 'openai') return createOpenAi({ ...options, body }, options.url)
    if (protocol !== 'docker-agent')
      return (
        adapters[protocol] ??
        createSse(options, isFirstBody ? GUESSED : { method: 'POST', body: { messages: '{{messages}}' } })
      )
    throw new BackendError(
      'wrong_protocol',
      `${options.url} speaks ${PROTOCOLS[protocol]}. Choose that protocol in Connect, or use --protocol ${protocol}.`,
    )
  }

  /** Resolves with the response, or with the request shape that the server's validation error asks for. */
  async function post(
    bodies: object[],
    signal: AbortSignal,
  ): Promise<{ response: Response; body: object } | RequestShape> {
    let last: unknown
    for (const body of bodies) {
      try {
        return { response: await postForStream(options, '', body, signal), body }
      } catch (error) {
        const shape = shapeFromError(error, { method: 'POST' })
        if (shape) return shape
        last = error
        if (!isRefusal(error)) break
      }
    }
    if (!(last instanceof HttpError && [400, 404, 405, 422].includes(last.status))) throw last
    throw new BackendError(
      'unknown_protocol',
      `Upshot cannot tell what ${options.url} speaks: it answered a prompt with ${last.status}${last.detail && ` (${last.detail})`}. Give the agent's full endpoint, or choose its protocol in Connect or with --protocol ${PROTOCOL_IDS.join('|')}.`,
    )
  }

  async function* decide(input: RunInput, signal: AbortSignal): AsyncGenerator<Entry> {
    const [agUi, readers] = [agUiRun(options, input), await loadReaders()]
    const bodies = bodiesFor(options, input, agUi.body)
    const posted = await post(bodies, signal)
    if (!('response' in posted)) {
      const own = createSse(options, posted)
      for await (const entry of own.run(input, signal)) {
        chosen = own
        yield entry
      }
      return
    }
    const { response, body } = posted
    const own = { configuration: configurationFor(options.url, GUESSED) }
    const decoder = new AnyDecoder((protocol) => {
      if (decoder.hasClue || protocol !== 'sse') chosen = adapterFor(protocol, body === bodies[0])
      if (protocol === 'ag-ui') return agUi.decoder
      return readers[protocol].createDecoder({ rootId: input.sessionId, onViolation: options.onViolation, own })
    })
    if (response.headers.has('x-vercel-ai-ui-message-stream')) yield* await aiSdk.bookmark(input)
    // A text with a Content-Length was not streamed, and may be an unrelated server's "OK".
    const framings = { jsonLines: true, plainText: !response.headers.has('content-length') }
    for await (const entry of streamRun(options, response, { decoder, framings }, signal)) {
      if (entry.type === 'text') chosen ??= adapterFor('sse', body === bodies[0])
      yield entry
    }
  }

  return {
    get protocol() {
      return chosen?.protocol ?? ''
    },
    offer: async (about) => chosen?.offer?.(about) ?? { settings: [], commands: [], files: { kinds: ['text'] } },
    check: () => checkEndpoint(options),
    // Of these protocols, only the AI SDK gives bookmarks.
    rejoin: aiSdk.rejoin?.bind(aiSdk),

    buildHistory(past, sessionId) {
      const savedBy = past.findLast(({ reply }) => reply?.protocol)?.reply?.protocol ?? ''
      let builder = (chosen ?? adapters[savedBy])?.buildHistory?.(past, sessionId)
      const texts = buildTextHistory('sse')
      const early: Entry[] = []
      return {
        push(entry) {
          if (builder) return builder.push(entry)
          texts.push(entry)
          const found = entry.type === 'frame' ? recognise(entry) : undefined
          if (found) early.push(entry)
          if (found?.isSure) builder = adapters[found.protocol]?.buildHistory?.(past, sessionId) ?? texts
          if (builder !== texts) for (const frame of builder ? early : []) builder?.push(frame)
        },
        save: () => (builder ?? texts).save(),
      }
    },

    run(input, signal) {
      chosen ??= adapters[input.past?.findLast(({ reply }) => reply?.protocol)?.reply?.protocol ?? '']
      return chosen ? chosen.run(input, signal) : decide(input, signal)
    },
  }
}
