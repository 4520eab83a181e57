import { createApp, onlyPost, readBody, refuse } from '../player/http'
import { createPerformance, type Performance } from '../player/performance'
import { STREAM_HEADERS } from '../player/response-body'
import { type Settings, withDefaults } from '../player/settings'
import { ChatRequest, repliesIn, textOf } from './chat-request'
import { createRootVoice } from './root-voice'

const PATHS = ['/', '/api/chat']
const HEADERS = { ...STREAM_HEADERS, 'x-accel-buffering': 'no', 'x-vercel-ai-ui-message-stream': 'v1' }

/** A scripted chat route of the AI SDK, version 7: https://ai-sdk.dev/docs/ai-sdk-ui/stream-protocol */
export function createAiSdkMock(options: Partial<Settings> = {}): { fetch: (request: Request) => Promise<Response> } {
  const settings = withDefaults(options)
  const chats = new Map<string, Performance<string>>()
  const app = createApp(settings.token, (error) => ({ error }))

  app.on('POST', PATHS, async (c) => {
    const { id, messages } = await readBody(c, ChatRequest, 400)
    const last = messages.at(-1) ?? refuse(400, 'messages: must not be empty')
    if (last.role === 'user') {
      const performance = createPerformance(settings, textOf(last), (send) => createRootVoice(send, settings.newId))
      chats.set(id, performance)
      return c.body(performance.run(c.req.raw, settings.newId()), 200, HEADERS)
    }
    const performance = chats.get(id)
    if (!performance?.openIds().length) refuse(400, 'messages: the last is not from the user, and no approval is open')
    const replies = repliesIn(last)
    const unanswered = performance.openIds().find((open) => !replies.has(open))
    if (unanswered) refuse(400, `messages: the approval ${unanswered} is not answered`)
    return c.body(performance.run(c.req.raw, last.id, replies), 200, HEADERS)
  })
  for (const path of PATHS) app.all(path, onlyPost)

  return { fetch: async (request) => app.fetch(request) }
}
