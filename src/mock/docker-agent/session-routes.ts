import { Hono } from 'hono'
import * as v from 'valibot'
import { findSession, type Host, hostSession } from './host'
import { readBody, refuse } from './http'
import { marchRecord } from './march'
import { createSession, type Item } from './session'
import { flatHistory, listedSession, rawSession, sessionHistory, sessionStatus } from './session-json'

const NewSession = v.object({
  title: v.nullish(v.string(), ''),
  working_dir: v.nullish(v.string()),
  tools_approved: v.nullish(v.boolean(), false),
})
const Fork = v.object({ user_message_index: v.nullish(v.number(), 0) })
const Tokens = v.object({ input_tokens: v.number(), output_tokens: v.number() })
const NewMessage = v.object({
  message: v.looseObject({
    agent_name: v.nullish(v.string(), ''),
    message: v.looseObject({ role: v.picklist(['user', 'assistant', 'tool']), content: v.nullish(v.string(), '') }),
  }),
})
const NewTitle = v.object({ title: v.nullish(v.string(), '') })

export function sessionRoutes(host: Host): Hono {
  const routes = new Hono()

  routes.get('/', (c) => c.json([...host.sessions.values()].reverse().map(({ session }) => listedSession(session))))

  routes.post('/', async (c) => {
    const body = await readBody(c, NewSession, 'session.Session')
    const session = createSession({
      id: host.newId(),
      createdAt: host.clock.now(),
      title: body.title,
      workingDir: body.working_dir || undefined,
      toolsApproved: body.tools_approved,
    })
    host.sessions.set(session.id, hostSession(session))
    return c.json(rawSession(session, 'root'))
  })

  routes.get('/:id', (c) => {
    const { session } = findSession(host, c.req.param('id')) ?? refuse(404, 'session not found: session not found')
    const history = sessionHistory(session)
    return Response.json(host.shape === 'march' ? marchRecord(history) : history)
  })

  routes.delete('/:id', (c) => {
    const id = c.req.param('id')
    const root = findSession(host, id) ?? refuse(500, 'failed to delete session: session not found')
    root.lifetime.abort()
    host.sessions.delete(id)
    return c.json({ message: 'session deleted' })
  })

  routes.patch('/:id/title', async (c) => {
    const id = c.req.param('id')
    const { title } = await readBody(c, NewTitle, 'api.UpdateSessionTitleRequest')
    const root = findSession(host, id) ?? refuse(500, 'failed to update session title: session not found')
    root.session.title = title
    host.sessions.set(id, root)
    return c.json({ id, title })
  })

  if (host.shape !== 'march') {
    routes.post('/:id/fork', async (c) => {
      const { user_message_index: wanted } = await readBody(c, Fork, 'api.ForkSessionRequest')
      const { session } =
        findSession(host, c.req.param('id')) ?? refuse(500, 'failed to fork session: session not found')
      const usersIn = (items: Item[]): number =>
        flatHistory({ ...session, items }).filter(({ message }) => message.role === 'user').length
      const cut = session.items.findIndex((_, index) => usersIn(session.items.slice(0, index + 1)) > wanted)
      const item = session.items[cut] ?? refuse(400, 'fork user-message index out of range')
      if ('sub_session' in item) refuse(400, 'fork user-message index falls inside a sub-session')
      const fork = createSession({
        ...session,
        id: host.newId(),
        createdAt: host.clock.now(),
        title: `${session.title} (fork 1)`,
      })
      fork.items.push(...session.items.slice(0, cut))
      host.sessions.set(fork.id, hostSession(fork))
      return c.json(sessionHistory(fork))
    })

    routes.patch('/:id/tokens', async (c) => {
      const { input_tokens: input, output_tokens: output } = await readBody(c, Tokens, 'api.UpdateSessionTokensRequest')
      const { session } =
        findSession(host, c.req.param('id')) ?? refuse(500, 'failed to update tokens: session not found')
      session.tokens = { input, output }
      return c.json({ status: 'updated' })
    })

    routes.post('/:id/messages', async (c) => {
      const { message } = await readBody(c, NewMessage, 'api.AddMessageRequest')
      const { session } =
        findSession(host, c.req.param('id')) ?? refuse(500, 'failed to add message: session not found')
      session.items.push({ message })
      return c.json({ status: 'added' }, 201)
    })

    routes.get('/:id/status', (c) => {
      const id = c.req.param('id')
      const root = findSession(host, id)
      if (!root || !(root.team || host.keepsAnySession)) refuse(404, `session not found: session ${id} not found`)
      return c.json(sessionStatus(root.session, root.asks !== undefined, root.team?.speaker.agent))
    })
  }

  return routes
}
