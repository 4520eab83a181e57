import { once } from 'node:events'
import { request } from 'node:https'
import { text } from 'node:stream/consumers'
import { test as base } from '@playwright/test'
import { mockOf, PROMPT, sessionAt } from '../mock/client'
import { serve } from '../support/launcher'
import { LOGIN, startNginx } from './nginx'

export const basic = ({ username, password }) => `Basic ${btoa(`${username}:${password}`)}`

/** node:https, since fetch will not send a Host of our choosing. A header set to undefined is left out. */
function clientOf({ url, certificate }) {
  async function open(path, { headers = {}, body } = {}) {
    const all = { authorization: basic(LOGIN), 'content-type': 'application/json', ...headers }
    const outgoing = request(url + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)),
      ca: certificate,
      servername: '',
      agent: false,
    })
    const [response] = await once(outgoing.end(JSON.stringify(body)), 'response')
    return response
  }
  async function send(path, options?) {
    const response = await open(path, options)
    return { status: response.statusCode, headers: response.headers, text: await text(response) }
  }
  return { open, send }
}

async function startRun({ open, send }, mock) {
  const { id } = JSON.parse((await send('/api/sessions', { body: { title: 'A test' } })).text)
  const response = await open(`/api/sessions/${id}/agent/dev-team`, {
    headers: { 'accept-encoding': 'gzip, br' },
    body: { messages: [{ role: 'user', content: PROMPT }] },
  })
  let received = ''
  response.setEncoding('utf8').on('data', (data) => {
    received += data
  })
  return {
    response,
    received: () => received,
    approve: () => send(`/api/sessions/${id}/resume`, { body: { confirmation: 'approve' } }),
    isRunning: async () => (await sessionAt(mock, id).get('/status')).streaming,
  }
}

/** `nginx(turns)` puts an nginx of its own in front of a mock that plays those turns. */
export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async nginx({}, provide) {
    const servers = []
    await provide(async (turns = [], { token } = {}) => {
      const mock = mockOf(turns, { token })
      const agent = await serve(mock.fetch)
      servers.push(agent)
      const nginx = await startNginx(agent.url, token)
      servers.unshift(nginx)
      const client = clientOf(nginx)
      return { ...client, url: nginx.url, host: nginx.host, agent, run: () => startRun(client, mock) }
    })
    for (const server of servers) await server.stop()
  },
})
