import { type Backend, BackendError, type BackendOptions, type PastExchange, type RunInput } from '../backend'
import { checkEndpoint, takesPost } from '../endpoint'
import { withExtraFields } from '../extras'
import { HttpError, postForStream } from '../http'
import { streamRun } from '../stream-run'
import { OpenAiDecoder } from './decoder'
import { buildHistory, messagesOf, toolMessagesOf } from './messages'
import { basesOf, chosenModel, findModels, modelSettings } from './models'

const NO_LIST = /^(http_(?!401)[34]\d\d|not_an_agent)$/

type Server = { endpoint: string; models: string[] }

export function openAiRequest(options: BackendOptions, input: RunInput, model = options.model): object {
  const { past = [], client } = input
  const system = options.system ? [{ role: 'system', content: options.system }] : []
  const tools = client?.tools.length ? client.tools.map((tool) => ({ type: 'function', function: tool })) : undefined
  const toolTurns = client?.toolTurns ?? []
  // The tool turns hold this exchange's texts too, so its saved reply is left out.
  const before = toolTurns.length > 0 ? past.with(-1, { prompt: (past.at(-1) as PastExchange).prompt }) : past
  const messages = [...system, ...messagesOf(before), ...toolTurns.flatMap(toolMessagesOf)]
  return withExtraFields(options, input, { model, messages, tools, stream: true })
}

/** A gateway need not list its models, and an application may stream completions from any route of its own. */
async function findServer(options: BackendOptions): Promise<Server> {
  try {
    const { url, models } = await findModels(options)
    return { endpoint: `${url}/chat/completions`, models }
  } catch (error) {
    if (!(error instanceof BackendError && NO_LIST.test(error.code))) throw error
    const { url, model } = options
    const mayBeRoute = basesOf(url).length > 1 && (new URL(url).pathname !== '/' || (await takesPost(options, '')))
    if (url.endsWith('/chat/completions') || (mayBeRoute && (!model || (await takesPost(options, '')))))
      return { endpoint: url, models: [] }
    if (!model) throw error
    return { endpoint: `${basesOf(url)[0]}/chat/completions`, models: [] }
  }
}

/** `endpoint` is given when the address has already answered with a stream of completions. */
export function createOpenAi(options: BackendOptions, endpoint?: string): Backend {
  let known: Server | undefined
  const find = async (): Promise<Server> => (known = endpoint ? { endpoint, models: [] } : await findServer(options))

  return {
    protocol: 'openai',
    buildHistory,
    async check() {
      const { endpoint: url, models } = await find()
      if (models.length === 0 && url === options.url) return checkEndpoint(options)
    },

    async offer({ settings }) {
      return {
        settings: modelSettings(options, (await find()).models, settings),
        commands: [],
        files: { kinds: ['text', 'image'], caveat: 'A model that cannot see refuses or ignores a picture.' },
      }
    },

    async *run(input, signal) {
      const { sessionId, settings } = input
      const { endpoint: url, models } = known?.models.length ? known : await find()
      const model = chosenModel(options, models, settings?.all)
      if (!model && url !== options.url)
        throw new BackendError('no_model', `${options.url} lists no model. Load one there, or name one with --model.`)
      const body = openAiRequest(options, input, model)
      const path = url.endsWith('/chat/completions') ? '/chat/completions' : ''
      const post = (extra: object): Promise<Response> =>
        postForStream({ ...options, url: url.slice(0, url.length - path.length) }, path, { ...extra, ...body }, signal)
      // A refused request has run nothing.
      const response = await post({ stream_options: { include_usage: true } }).catch((error: unknown) =>
        error instanceof HttpError && error.status < 500 && (error.raw ?? error.detail).includes('stream_options')
          ? post({})
          : Promise.reject(error),
      )
      const decoder = new OpenAiDecoder({ rootId: sessionId, onViolation: options.onViolation })
      yield* streamRun(options, response, { protocol: 'openai', decoder }, signal)
    },
  }
}
