import { agUiRun, createAgUi } from './ag-ui/adapter'
import { aiSdkRequest, createAiSdk } from './ai-sdk/adapter'
import { AiSdkDecoder } from './ai-sdk/decoder'
import { type Backend, BackendError, type BackendOptions } from './backend'
import { checkEndpoint } from './endpoint'
import { HttpError, postForStream } from './http'
import { createOpenAi, openAiRequest } from './openai/adapter'
import { OpenAiDecoder } from './openai/decoder'
import { PROTOCOL_IDS, PROTOCOLS, type Protocol } from './protocols'
import { recognise } from './recognise'
import { type Choose, streamRun } from './stream-run'

const isRefusal = (error: unknown): error is HttpError =>
  error instanceof HttpError && [400, 422].includes(error.status)

/**
 * For an endpoint of AG-UI, the AI SDK or Chat Completions, which look alike until they are sent a prompt. The first one
 * goes in a request that is valid in all three, and its reply decides.
 */
export function createUndecided(options: BackendOptions): Backend {
  const adapters: Partial<Record<Protocol, Backend>> = {
    'ag-ui': createAgUi(options),
    'ai-sdk': createAiSdk(options),
    openai: createOpenAi(options, options.url),
  }
  let chosen: Backend | undefined
  return {
    get protocol() {
      return chosen?.protocol ?? ''
    },
    offer: async (about) => chosen?.offer?.(about) ?? { settings: [], commands: [], files: { kinds: ['text'] } },
    check: () => checkEndpoint(options),

    buildHistory(past, sessionId) {
      const savedBy = past.findLast(({ reply }) => reply?.protocol)?.reply?.protocol as Protocol | undefined
      let builder = (chosen ?? (savedBy && adapters[savedBy]))?.buildHistory?.(past, sessionId)
      return {
        push(entry) {
          const found = !builder && entry.type === 'frame' && recognise(entry.data)
          if (found) builder = adapters[found]?.buildHistory?.(past, sessionId)
          builder?.push(entry)
        },
        save: () => builder?.save(),
      }
    },

    async *run(input, signal) {
      chosen ??= adapters[input.past?.findLast(({ reply }) => reply?.protocol)?.reply?.protocol as Protocol]
      if (chosen) return yield* chosen.run(input, signal)

      const [agUi, aiSdk] = [agUiRun(options, input), aiSdkRequest(input, options.model)]
      const messages = agUi.body.messages.map((message, index) => ({ ...message, ...aiSdk.messages[index] }))
      const post = (body: object): Promise<Response> => postForStream(options, '', body, signal)
      // A strict server refuses the fields that it does not know, and has then run nothing.
      const response = await post({ ...aiSdk, ...agUi.body, messages, stream: true })
        .catch((error: unknown) => (isRefusal(error) ? post(agUi.body) : Promise.reject(error)))
        .catch((error: unknown) => (isRefusal(error) ? post(aiSdk) : Promise.reject(error)))
        .catch((error: unknown) =>
          isRefusal(error) ? post(openAiRequest(input, options.model)) : Promise.reject(error),
        )
        .catch((error: unknown) => {
          if (!isRefusal(error) && !(error instanceof HttpError && [404, 405].includes(error.status))) throw error
          throw new BackendError(
            'unknown_protocol',
            `Upshot cannot tell what ${options.url} speaks: it answered a prompt with ${error.status}${error.detail && ` (${error.detail})`}. Give the agent's full endpoint, or choose its protocol in Connect or with --protocol ${PROTOCOL_IDS.join('|')}.`,
          )
        })
      const choose: Choose = (found) => {
        if (!found) return undefined
        chosen = adapters[found]
        if (!chosen)
          throw new BackendError(
            'wrong_protocol',
            `${options.url} speaks ${PROTOCOLS[found]}. Choose that protocol in Connect, or use --protocol ${found}.`,
          )
        if (found === 'ag-ui') return agUi.decoder
        return new (found === 'openai' ? OpenAiDecoder : AiSdkDecoder)({
          rootId: input.sessionId,
          onViolation: options.onViolation,
        })
      }
      yield* streamRun(options, response, choose, signal)
    },
  }
}
