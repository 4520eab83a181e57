import { onTestFinished, vi } from 'vitest'
import { openBackend as openAdapter } from '../../src/backends/open-backend'
import { createEngineClient } from '../../src/chat/engine-client'
import { follow } from '../../src/chat/feed/follow'
import { createFeedHub } from '../../src/chat/feed/hub'
import { createChatStore } from '../../src/chat/store'
import { createMemoryAudit } from '../../src/engine/audit/memory-audit'
import { createEngine } from '../../src/engine/engine'
import { createMemoryStore } from '../../src/engine/storage/memory-store'
import { logPath } from '../../src/engine/storage/paths'
import { toArray } from '../../src/transcript/list'
import { EMPTY_TRANSCRIPT } from '../../src/transcript/model'

export const AGENT_URL = 'http://agent.test'

export const eventually = (check) => vi.waitFor(check, { timeout: 10_000, interval: 5 })

/** The real engine and adapter in front of `agent`, a fetch handler, with no socket between. */
export function startEngine(
  agent,
  {
    files = new Map(),
    store = createMemoryStore(files),
    url = AGENT_URL,
    protocol = 'docker-agent',
    suggestions,
    audited = [],
    audit = createMemoryAudit(audited),
    hooks,
    rules,
    host,
    now = Date.now,
  } = {},
) {
  const requests = []
  const fetch = async (address, init) => {
    requests.push({
      route: `${init.method} ${new URL(address).pathname}`,
      body: init.body && JSON.parse(init.body),
      signal: init.signal,
    })
    return agent(new Request(address, init))
  }
  const openBackend = (address, headers = {}, named = protocol) =>
    openAdapter({ url: address, headers, fetch, now: Date.now }, named ?? undefined)
  const connections = [{ id: url, address: url, open: () => openBackend(url), suggestions }]
  const engine = createEngine({
    store,
    audit,
    hooks,
    rules,
    connections,
    openBackend,
    now,
    newId: () => crypto.randomUUID(),
    host: { keepsRuns: true, canConnect: true, cwd: '/launcher', ...host },
  })
  const engineFetch = (path, init = {}) => engine.fetch(new Request(`http://127.0.0.1${path}`, init))
  onTestFinished(() => engine.close())
  const sent = (suffix) => requests.filter(({ route }) => route.includes(suffix))
  const log = (id) => files.get(logPath(id))
  return { engine, engineFetch, files, log, audited, sent, ...pageOf(engineFetch) }
}

/** What a page does with an engine, in the same process or behind a socket. */
export function pageOf(engineFetch) {
  const client = createEngineClient(engineFetch)

  /** Follows a conversation as a page does. */
  function open(id, link?) {
    const chat = createChatStore()
    const close = follow(link ?? createFeedHub((...request) => client.openFeed(...request)), chat, id)
    onTestFinished(close)
    const exchanges = () => toArray(chat.getState().transcripts.get(id)?.transcript ?? EMPTY_TRANSCRIPT)
    const until = (pick) =>
      eventually(() => {
        const picked = pick(exchanges().at(-1))
        if (!picked) throw new Error(`The conversation is not there yet: ${JSON.stringify(exchanges().at(-1)?.end)}`)
        return picked
      })
    const post = (path, body?) => client.request('POST', `/conversations/${id}${path}`, body)
    return {
      id,
      chat,
      close,
      exchanges,
      until,
      ended: (count = 1) => until((last) => last?.end && last.index === count - 1 && last),
      asked: (not?) => until((last) => last?.asks[0]?.id !== not?.id && last?.asks[0]),
      send: (text) => post('/prompts', { text }),
      reply: (ask, reply) => post(`/asks/${encodeURIComponent(ask.id)}`, reply),
      stop: () => post('/stop'),
    }
  }

  const start = async (text = 'Go.', options = { agent: 'dev-team' }) =>
    open((await client.request('POST', '/conversations', { text, ...options })).id)
  return { client, open, start }
}
