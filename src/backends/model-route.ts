import { type Backend, BackendError, type BackendOptions, type RunInput } from './backend'
import { checkEndpoint } from './endpoint'
import { basesOf, chosenModel, findModels, modelSettings } from './openai/models'

export type ModelRoute = Required<Pick<Backend, 'check' | 'offer'>> & {
  /** The options for a request to the route, and the model to name in it. */
  locate: (input?: RunInput) => Promise<{ target: BackendOptions; model?: string }>
}

/** For a model server's route, such as `/responses`. The address may be the route, or the base that the route lies below. */
export function createModelRoute(options: BackendOptions, route: string): ModelRoute {
  let known: { url: string; models?: string[] } | undefined
  async function find(): Promise<NonNullable<typeof known>> {
    // A gateway need not list its models.
    const listed = await findModels(options).catch((error: unknown) => {
      if (error instanceof BackendError && /^(http_(?!401)[34]\d\d|not_an_agent)$/.test(error.code)) return undefined
      throw error
    })
    const isOwnRoute = !listed && !/^\/$|\/v\d+$/.test(new URL(options.url).pathname)
    const url =
      options.url.endsWith(route) || isOwnRoute ? options.url : (listed?.url ?? basesOf(options.url)[0]) + route
    return (known = { url, models: listed?.models })
  }
  return {
    async check() {
      const { url, models } = await find()
      if (!models) return checkEndpoint({ ...options, url })
    },
    offer: async ({ settings }) => ({
      settings: modelSettings(options, (await find()).models ?? [], settings),
      commands: [],
      files: { kinds: ['text', 'image', 'pdf'], caveat: 'A model that cannot see refuses or ignores a picture.' },
    }),
    async locate(input) {
      const { url, models = [] } = known ?? (await find())
      return { target: { ...options, url }, model: chosenModel(options, models, input?.settings?.all) }
    },
  }
}
