import { History, resumeOf } from '../../src/backends/history'
import { openBackend } from '../../src/backends/open-backend'
import { fold, outline, payloadsOf } from './outline'

export const URL_OF_AGENT = 'http://agent.test'

export const eventStream = (body) => new Response(body, { headers: { 'content-type': 'text/event-stream' } })

/** An adapter in front of `server`, a fetch handler. Without a protocol, it is detected. */
export async function connect(server, protocol?, options = {}) {
  const requests = []
  const violations = []
  const fetch = async (url, init) => {
    requests.push({ url, method: init.method, body: init.body && JSON.parse(init.body) })
    return server(new Request(url, init))
  }
  const onViolation = (what) => violations.push(what)
  const backend = await openBackend({ url: URL_OF_AGENT, fetch, now: () => 0, onViolation, ...options }, protocol)
  return { backend, requests, violations, posts: () => requests.filter(({ method }) => method === 'POST') }
}

/** One run, added to `log` as the engine would add it. No text resumes after an ask. */
export async function runOn(backend, { text = 'Go.', log = [], sessionId = 'R', ...input } = {}) {
  if (text) log.push({ at: 0, type: 'prompt', text, from: 'user' })
  let history = new History(backend, sessionId)
  for (const entry of log) {
    if (entry.type === 'prompt' && entry.from !== 'steer') history.begin(entry)
    else history.push(entry)
    // The engine stores each run's history as JSON, and the next run starts from that.
    if (entry.type === 'end')
      history = new History(backend, sessionId, JSON.parse(JSON.stringify((history.save(), history.exchanges))))
  }
  const past = history.past()
  const forms = Object.fromEntries(log.flatMap(({ askId, reply }) => (reply?.content ? [[askId, reply.content]] : [])))
  const resume = text ? undefined : resumeOf(log.slice(log.findLastIndex(({ type }) => type === 'prompt')), forms)
  const bookmark = log.findLast(({ type }) => type === 'bookmark')?.value
  try {
    for await (const entry of backend.run(
      { sessionId, text, past, resume, bookmark, ...input },
      new AbortController().signal,
    ))
      log.push(entry)
  } catch (error) {
    if (typeof error.code !== 'string') throw error
    log.push({ at: 0, type: 'end', kind: 'failed', code: error.code, message: error.message })
  }
  const exchange = fold(log.filter(({ type }) => type !== 'frame')).at(-1)
  return { log, exchange, outline: outline(exchange), payloads: payloadsOf([exchange]) }
}
