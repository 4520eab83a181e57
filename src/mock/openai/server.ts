import { createApp, onlyPost, readBody, refuse } from '../player/http'
import { createPerformance } from '../player/performance'
import { STREAM_HEADERS } from '../player/response-body'
import { MODEL, type Settings, withDefaults } from '../player/settings'
import { CompletionRequest } from './completion-request'
import { createVoice } from './voice'

/** A scripted agent behind Chat Completions. Like `docker agent serve chat`, it runs its own tools and asks nothing. */
export function createOpenAiMock(options: Partial<Settings> = {}): { fetch: (request: Request) => Promise<Response> } {
  const settings = withDefaults(options)
  const seconds = (): number => Math.floor(settings.clock.now() / 1000)
  const app = createApp(settings.token, (message, code) => ({
    error: { code, message, type: 'invalid_request_error' },
  }))

  for (const base of ['', '/v1']) {
    app.get(`${base}/models`, (c) =>
      c.json({ object: 'list', data: [{ id: MODEL, object: 'model', created: seconds(), owned_by: 'upshot' }] }),
    )
    app.post(`${base}/chat/completions`, async (c) => {
      const { model, messages, stream_options } = await readBody(c, CompletionRequest, 400)
      if (model !== MODEL) refuse(404, `model: "${model}" not found`)
      const prompt = messages.findLast(({ role }) => role === 'user') ?? refuse(400, 'messages: none is from the user')
      const head = { id: `chatcmpl-${settings.newId()}`, object: 'chat.completion.chunk', created: seconds(), model }
      const performance = createPerformance(settings, prompt.content ?? '', (send) =>
        createVoice(send, head, stream_options?.include_usage ?? false),
      )
      return c.body(performance.run(c.req.raw, undefined), 200, STREAM_HEADERS)
    })
    app.all(`${base}/chat/completions`, onlyPost)
  }

  return { fetch: async (request) => app.fetch(request) }
}
