import { type Backend, BackendError, type BackendOptions } from '../backend'
import { HttpError, postForStream } from '../http'
import { only, streamRun } from '../stream-run'
import { OpenAiDecoder } from './decoder'
import { messagesOf } from './messages'
import { basesOf, findModels } from './models'

/** Servers list these beside the models that can chat, and say nothing else to tell them apart. */
const NOT_FOR_CHAT = /embed|rerank|whisper|moderation|\btts\b|dall-e/i
const NO_LIST = /^(http_(?!401)[34]\d\d|not_an_agent)$/

export function createOpenAi(options: BackendOptions): Backend {
  let known: { url: string; models: string[] } | undefined

  /** A gateway need not list its models. */
  async function find(): Promise<{ url: string; models: string[] }> {
    known = await findModels(options).catch((error: unknown) => {
      const unlisted = error instanceof BackendError && NO_LIST.test(error.code)
      if (!unlisted || !(options.model || options.url.endsWith('/chat/completions'))) throw error
      return { url: basesOf(options.url)[0] as string, models: [] }
    })
    return known
  }
  const usual = (models: readonly string[]): string | undefined =>
    options.model ?? models.find((id) => !NOT_FOR_CHAT.test(id)) ?? models[0]

  return {
    protocol: 'openai',
    async check() {
      await find()
    },

    async offer({ settings }) {
      const { models } = await find()
      const value = settings?.model ?? usual(models)
      const ids = value === undefined ? [] : [...new Set([...models, value])]
      return {
        settings: value ? [{ id: 'model', name: 'Model', value, options: ids.map((id) => ({ id })) }] : [],
        commands: [],
        files: { kinds: ['text', 'image'], caveat: 'A model that cannot see refuses or ignores a picture.' },
      }
    },

    async *run({ sessionId, settings, past }, signal) {
      const { url, models } = known?.models.length ? known : await find()
      const model = settings?.all.model ?? usual(models)
      if (!model && !options.url.endsWith('/chat/completions'))
        throw new BackendError('no_model', `${url} lists no model. Load one there, or name one with --model.`)
      const body = { model, messages: messagesOf(await past()), stream: true }
      const post = (extra: object): Promise<Response> =>
        postForStream({ ...options, url }, '/chat/completions', { ...body, ...extra }, signal)
      // A refused request has run nothing.
      const response = await post({ stream_options: { include_usage: true } }).catch((error: unknown) =>
        error instanceof HttpError && error.status < 500 && error.detail.includes('stream_options')
          ? post({})
          : Promise.reject(error),
      )
      const decoder = new OpenAiDecoder({ rootId: sessionId, depart: options.depart })
      yield* streamRun(options, response, only(options, 'openai', decoder), signal)
    },
  }
}
