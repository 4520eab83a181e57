import { expect, onTestFinished, test } from 'vitest'
import { reportOn } from '../../src/launcher/check/findings'
import { runTrial } from '../../src/launcher/check/trial'
import { createMock } from '../../src/mock/create-mock'
import { runUpshot, serve } from '../support/launcher'

async function served(handler) {
  const server = await serve(handler)
  onTestFinished(server.stop)
  return server
}
const playing = (protocol, turns) =>
  createMock(protocol, { scenarios: [{ id: 'go', prompt: 'Go.', turns }], speed: Number.POSITIVE_INFINITY })
const report = async (url, options) =>
  reportOn(await runTrial({ url, headers: {} }, { prompt: 'Go.', seconds: 20, ...options }))
const about = ({ findings }, topic) =>
  findings
    .filter((it) => it.topic === topic)
    .map(({ level, text }) => `${level}: ${text}`)
    .join('\n')

test.each(['docker-agent', 'ag-ui', 'ai-sdk', 'openai'])('finds nothing wrong with the %s mock', async (protocol) => {
  const mock = playing(protocol, [{ text: 'Gone.', usage: { input: 7, output: 2 } }])
  const found = await report((await served(mock.fetch)).url + mock.path)
  expect(found).toMatchObject({ protocol, answer: 'Gone.' })
  expect(found.findings.filter(({ level }) => level === 'fault')).toEqual([])
  expect(about(found, 'usage')).toMatch(/7 input tokens, 2 output tokens/)
  expect(about(found, 'cors')).toMatch(protocol === 'docker-agent' ? /^note: It does not let/ : /^ok: .*any origin/)
})

test.each([
  [[{ text: 'Go', drop: true }], {}, /ended before the agent finished/],
  [[{ calls: [{ name: 'remove', args: {}, approval: true }] }], {}, /asked for a reply/],
  [[{ text: 'Go', hold: () => new Promise(() => {}) }], { seconds: 0.2 }, /No answer came within 0.2 s/],
])('says why there is no answer: %#', async (turns, options, why) => {
  const found = await report((await served(playing('ag-ui', turns).fetch)).url, options)
  expect([found.answer, about(found, 'answer')]).toEqual([undefined, expect.stringMatching(why)])
})

test.each([
  ['spread out', 10, [900, 1000, 1100, 1200, 1300], /^ok/],
  ['all at the end', 3000, [3000, 3000, 3001, 3001, 3002], /^fault: .*buffered/],
  ['quick after a slow start', 10, [3000, 3000, 3001, 3001, 3002], /^note/],
  ['too quick to tell', 20, [20, 20, 21, 21, 22], /^note/],
  ['too short to tell', 3000, [3000], /^note/],
])('judges text that comes %s', (_, firstFrameAt, times, verdict) => {
  const entries = [
    { type: 'frame', at: firstFrameAt, data: '{}' },
    ...times.map((at) => ({ type: 'text', at, sessionId: '', delta: 'a' })),
  ]
  expect(about(reportOn({ protocol: 'openai', entries, violations: new Set(), sentAt: 0 }), 'streaming')).toMatch(
    verdict,
  )
})

test('exits with 0 when all is well, 1 for a departure and 3 for no answer', async () => {
  const mock = playing('openai', [{ text: 'Gone.' }])
  const good = await served(mock.fetch)
  const mislabelled = await served(
    async (request) => new Response((await mock.fetch(request)).body, { headers: { 'content-type': 'text/plain' } }),
  )
  const locked = await served(() => new Response('', { status: 401 }))
  const check = ({ url }, ...flags) => runUpshot(['check', `${url}/v1`, '--prompt', 'Go.', ...flags])
  const [well, odd, none] = await Promise.all([check(good, '--json'), check(mislabelled), check(locked)])
  expect([well.status, odd.status, none.status]).toEqual([0, 1, 3])
  expect(JSON.parse(well.stdout)).toMatchObject({
    protocol: 'openai',
    endpoint: `${good.url}/v1/chat/completions`,
    answer: 'Gone.',
  })
  expect(good.requests.filter(({ method }) => method === 'POST')).toHaveLength(1)
  expect(odd.stdout).toMatch(/^fault Departure +The response's content type is text\/plain/m)
  expect(odd.stdout.match(/content type/g)).toHaveLength(1)
  expect(none.stdout).toMatch(/401. It needs a valid token/)
})

test('a protocol that was only named is not reported as found', async () => {
  const { url } = await served(playing('ag-ui', [{ text: 'Gone.' }]).fetch)
  const trial = await runTrial({ url, headers: {}, protocol: 'ai-sdk' }, { prompt: 'Go.', seconds: 20 })
  expect(about(reportOn(trial), 'protocol')).toMatch(/^note: Tried as AI SDK/)
})

test('an open origin is not enough for a page that posts JSON', () => {
  const headers = new Headers({ 'access-control-allow-origin': '*' })
  const entries = [
    { type: 'prompt', at: 0, text: 'Go.', from: 'user' },
    { type: 'frame', at: 0, data: '{}' },
  ]
  const seen = { stream: { url: '', status: 200, headers }, preflight: new Response(null, { headers }) }
  expect(about(reportOn({ protocol: 'openai', entries, violations: new Set(), ...seen }), 'cors')).toMatch(
    /^note: .*not the header Content-Type/,
  )
})

test.each([
  ['AB', '[DONE]', 'AB'],
  ['A', '', 'A'],
  ['AB', '', undefined],
])('with a stop on each chunk of %j and the end %j, the answer is %j', async (text, end, answer) => {
  const chunks = text
    .split('')
    .map((content) => JSON.stringify({ choices: [{ delta: { content }, finish_reason: 'stop' }] }))
  const body = [...chunks, end]
    .filter(Boolean)
    .map((data) => `data: ${data}\n\n`)
    .join('')
  const { url } = await served(() => new Response(body, { headers: { 'content-type': 'text/event-stream' } }))
  expect((await report(`${url}/chat/completions`)).answer).toBe(answer)
})

test('reports text that follows a stop', async () => {
  const frame = 'data: {"choices":[{"delta":{"content":"A"},"finish_reason":"stop"}]}\n\n'
  const headers = { 'content-type': 'text/event-stream' }
  const { url } = await served(() => new Response(`${frame}${frame}data: [DONE]\n\n`, { headers }))
  expect(about(await report(`${url}/chat/completions`), 'departure')).toBe(
    'fault: More came after a finish reason of "stop".',
  )
})
