import { createApp, onlyPost, readBody, refuse } from '../player/http'
import { createPerformance, type Performance } from '../player/performance'
import { STREAM_HEADERS } from '../player/response-body'
import { type Settings, withDefaults } from '../player/settings'
import { createRootVoice, type RunIds } from './root-voice'
import { RunInput, replyOf } from './run-input'

type Thread = { readonly performance: Performance<RunIds>; readonly prompts: number }

/** A scripted AG-UI 1.0 agent: https://docs.ag-ui.com */
export function createAgUiMock(options: Partial<Settings> = {}): { fetch: (request: Request) => Promise<Response> } {
  const settings = withDefaults(options)
  const threads = new Map<string, Thread>()
  const app = createApp(settings.token, (detail) => ({ detail }))

  app.post('/', async (c) => {
    const { threadId, runId, messages, resume } = await readBody(c, RunInput, 422)
    const replies = new Map(resume.map((entry) => [entry.interruptId, replyOf(entry)]))
    const prompts = messages.filter(({ role }) => role === 'user')
    let thread = threads.get(threadId)
    const open = thread?.performance.openIds() ?? []
    const unanswered = open.find((id) => !replies.has(id))
    if (unanswered) refuse(422, `resume: the interrupt ${unanswered} is not answered`)

    // A new prompt may bring the last replies with it, and then replaces the work that waited for them.
    if (!thread || open.length === 0 || prompts.length > thread.prompts) {
      const last = messages.at(-1)
      if (last?.role !== 'user')
        refuse(422, resume.length > 0 ? 'resume: no interrupt is open' : 'messages: the last must be from the user')
      const performance = createPerformance(settings, last.content, (send) => createRootVoice(send, settings.newId))
      thread = { performance, prompts: prompts.length }
      threads.set(threadId, thread)
    }
    return c.body(thread.performance.run(c.req.raw, { threadId, runId }, replies), 200, STREAM_HEADERS)
  })
  app.all('/', onlyPost)

  return { fetch: async (request) => app.fetch(request) }
}
