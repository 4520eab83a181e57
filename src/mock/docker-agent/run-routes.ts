import { type Context, Hono } from 'hono'
import * as v from 'valibot'
import { scenarioFor } from '../scenarios/match'
import { findSession, type Host, type Hosted } from './host'
import { readBody, refuse } from './http'
import { startRun } from './run'

const Messages = v.array(v.object({ content: v.nullish(v.string(), '') }))
const RunBody = v.object({ messages: v.nullish(Messages, []) })
const ResumeBody = v.object({
  confirmation: v.nullish(v.string(), ''),
  reason: v.nullish(v.string(), ''),
  tool_name: v.nullish(v.string(), ''),
})
const ElicitationBody = v.object({
  action: v.nullish(v.string(), ''),
  content: v.nullish(v.record(v.string(), v.unknown())),
  elicitation_id: v.nullish(v.string(), ''),
})

const MOST_STEERS = 5

export function runRoutes(host: Host): Hono {
  const routes = new Hono()

  routes.post('/:id/agent/:config/:name?', async (c) => {
    const { id, config, name } = c.req.param()
    const prompt = await readPrompt(c, host)
    const root = findSession(host, id) ?? refuse(500, 'failed to run session: session not found')
    if (root.asks && host.shape !== 'march') refuse(409, 'session is already processing a request')
    const team = (root.team ??= loadTeam(host, config, name))
    host.sessions.set(id, root)
    const scenario = scenarioFor(prompt, host.scenarios, (own = host.configs[0]?.id) => own === team.config.id)
    return new Response(startRun(host, { root, team, prompt, scenario, request: c.req.raw }), {
      headers: { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' },
    })
  })

  routes.post('/:id/steer', async (c) => {
    if (host.shape === 'march') refuse(404, 'Not Found')
    const { messages } = await readBody(c, RunBody, 'api.SteerSessionRequest')
    if (messages.length === 0) refuse(400, 'at least one message is required')
    const { steers } = findStarted(host, c.req.param('id')) ?? refuse(409, 'session not found or not running')
    if (steers.length + messages.length > MOST_STEERS) refuse(429, 'steer queue full')
    steers.push(...messages.map(({ content }) => content))
    return c.json({ status: 'queued' }, 202)
  })

  routes.post('/:id/resume', async (c) => {
    const reply = await readBody(c, ResumeBody, 'api.ResumeSessionRequest')
    const root = findStarted(host, c.req.param('id')) ?? refuse(500, 'failed to resume session: session not found')
    root.asks?.resume(reply)
    return c.json({ message: 'session resumed' })
  })

  routes.post('/:id/elicitation', async (c) => {
    const { action, content, elicitation_id } = await readBody(c, ElicitationBody, 'api.ResumeElicitationRequest')
    const root = findStarted(host, c.req.param('id')) ?? refuse(500, 'failed to resume elicitation: session not found')
    if (!root.asks?.answer(elicitation_id, { action, content: content ?? undefined })) {
      refuse(500, 'failed to resume elicitation: no elicitation request in progress')
    }
    return c.json(null)
  })

  return routes
}

/** Only the last message is echoed and stored. */
async function readPrompt(context: Context, host: Host): Promise<string> {
  const messages =
    host.shape === 'march'
      ? await readBody(context, Messages, '[]api.Message')
      : (await readBody(context, RunBody, 'api.RunAgentRequest')).messages
  return messages.at(-1)?.content ?? ''
}

function findStarted(host: Host, id: string): Hosted | undefined {
  const root = findSession(host, id)
  return root?.team || host.keepsAnySession ? root : undefined
}

function loadTeam(host: Host, configId: string, name: string | undefined): NonNullable<Hosted['team']> {
  const unknown = 'failed to run session: agent not found'
  const config = host.configs.find(({ id }) => id === configId) ?? refuse(500, `${unknown}: ${configId}`)
  const { agents } = config
  const agent = name ?? (agents.includes('root') ? 'root' : (agents[0] ?? 'root'))
  if (!agents.includes(agent)) refuse(500, `${unknown}: ${agent} (available agents: ${agents.join(', ')})`)
  return { config, speaker: { agent } }
}
