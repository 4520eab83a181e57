import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { eventually } from '../support/engine'
import { linesOf } from '../support/hooked'
import { runUpshot, serve, startUpshot } from '../support/launcher'
import { scratchFolder } from '../support/scratch-folder'
import { scripted } from '../support/scripted'
import { sse } from '../support/wire'

const shell = (cmd) => ({ name: 'shell', args: { cmd }, approval: true, result: 'private output' })
const TURNS = {
  Work: [
    { text: 'Narration.', calls: [shell('git status')] },
    { calls: [shell('git push')] },
    { calls: [{ name: 'transfer_task', args: {}, child: { agent: 'coder', turns: [{ text: 'Report.' }] } }] },
    { text: 'The private answer.', usage: { input: 7, output: 2 } },
  ],
  Cut: [{ text: 'Half', finish: 'length' }],
  Hang: [{ text: 'Wait', hold: () => new Promise(() => {}) }],
}
const CONFIG = `[permissions]\nallow = ["shell(git status)"]\n[[hooks]]\nevent = "Stop"\ncommand = 'echo "{\\"who\\":\\"$WHO\\"}" >> hooked.jsonl'`

async function setUp(withLauncher = false) {
  const cwd = scratchFolder()
  const data = join(cwd, 'data')
  writeFileSync(join(cwd, 'own.toml'), CONFIG)
  const agent = await serve(scripted(TURNS).fetch)
  const launcher = withLauncher
    ? await startUpshot(['--port', '0', '--data-dir', data], { env: { WHO: 'launcher' } })
    : undefined
  onTestFinished(async () => {
    await launcher?.stop()
    agent.stop()
  })
  const run = (args, { env, ...options } = {}) =>
    runUpshot(['run', '--config', 'own.toml', '--data-dir', 'data', ...args], {
      cwd,
      env: { WHO: 'script', ...env },
      ...options,
    })
  return { cwd, data, agent, run, audited: () => linesOf(join(data, 'audit.jsonl')) }
}

describe.each([
  ['alone', false],
  ['beside a launcher', true],
])('%s', (_, withLauncher) => {
  test('it prints only the answer, with its own rules, hooks, folder and environment', async () => {
    const { cwd, agent, run, audited } = await setUp(withLauncher)
    expect(await run([agent.url, '--prompt', 'Work'])).toEqual({
      status: 0,
      stdout: 'The private answer.\n',
      stderr: '',
    })
    expect(audited()[0].tools.map((it) => it.decided_by)).toEqual(['rule', 'unattended', undefined])
    expect(linesOf(join(cwd, 'hooked.jsonl'))).toEqual([{ who: 'script' }])

    const next = await run(['--json', '--conversation', audited()[0].conversation_id], { input: 'Cut\n' })
    expect(next).toMatchObject({ status: 3, stderr: expect.stringContaining('Cut off') })
    expect(JSON.parse(next.stdout)).toMatchObject({
      stop_reason: 'length',
      response: 'Half',
      conversation_id: audited()[0].conversation_id,
    })
  })

  test('Ctrl+C stops the agent, while another run goes on', async () => {
    const { agent, run, audited } = await setUp(withLauncher)
    const interrupt = new AbortController()
    const hanging = run([agent.url, '--prompt', 'Hang'], { interrupt: interrupt.signal })
    await eventually(() => expect(agent.requests.some(({ url }) => url.includes('/agent/'))).toBe(true))
    expect(await run([agent.url, '--prompt', 'a'])).toMatchObject({ status: 0, stdout: 'A\n' })
    interrupt.abort()
    expect(await hanging).toMatchObject({ status: 3, stderr: expect.stringContaining('Stopped') })
    expect(audited().map((it) => it.error_type)).toEqual([undefined, 'cancelled'])
  })
})

test("the launcher's socket is in a folder that only its owner can enter", async () => {
  const { data } = await setUp(true)
  const { socket } = JSON.parse(readFileSync(join(data, 'launcher.json'), 'utf8'))
  expect(statSync(dirname(socket.path)).mode & 0o777).toBe(0o700)
})

test('what keeps a prompt from being sent is named', async () => {
  const { agent, run } = await setUp()
  expect(await run([agent.url])).toMatchObject({ status: 2, stderr: expect.stringContaining('needs a prompt') })
  expect(await run(['--prompt', 'a', '--conversation', 'x'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no conversation x'),
  })
  agent.stop()
  expect(await run([agent.url, '--prompt', 'a'])).toMatchObject({
    status: 3,
    stdout: '',
    stderr: expect.stringContaining(agent.url),
  })
})

describe('traces', () => {
  async function trace(answer, more = {}) {
    const { agent, run } = await setUp()
    const posts = []
    const collector = await serve(async (request) => posts.push(await request.text()) && answer())
    onTestFinished(() => collector.stop())
    const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', ...more }
    expect(await run([agent.url, '--prompt', 'Work'], { env })).toMatchObject({ status: 0 })
    const spans = posts.flatMap((text) => JSON.parse(text).resourceSpans[0].scopeSpans[0].spans)
    return { agent, spans, text: posts.join('') }
  }

  test('an exchange is one trace with no words in it, which the backend can join', async () => {
    const { agent, spans, text } = await trace(() => Response.json({}))
    const root = spans.find(({ parentSpanId }) => !parentSpanId)
    const nameOf = (id) => spans.find(({ spanId }) => spanId === id)?.name
    expect(spans.map(({ name, parentSpanId }) => `${nameOf(parentSpanId)} > ${name}`)).toEqual([
      `${root.name} > execute_tool shell`,
      `${root.name} > execute_tool shell`,
      `${root.name} > execute_tool transfer_task`,
      'execute_tool transfer_task > invoke_agent coder',
      `${root.name} > hook Stop echo`,
      `undefined > ${root.name}`,
    ])
    expect(root.attributes).toContainEqual({ key: 'upshot.ending', value: { stringValue: 'no_tool_calls' } })
    expect(root.attributes.map(({ key }) => key)).toContain('gen_ai.usage.input_tokens')
    expect(text).not.toMatch(/private|git status|Work/)
    const { headers } = agent.requests.find(({ method, url }) => method === 'POST' && url.includes('/agent/'))
    expect(headers.traceparent).toBe(`00-${root.traceId}-${root.spanId}-01`)
  })

  test('the words are sent when asked for, and a collector that never answers holds nothing up', async () => {
    const { text } = await trace(() => new Promise(() => {}), {
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true',
      OTEL_EXPORTER_OTLP_TIMEOUT: '600000',
    })
    for (const words of ['The private answer.', 'private output', 'git status']) expect(text).toContain(words)
  })
})

test("a configuration file describes a person's own endpoint", async () => {
  const cwd = scratchFolder()
  const agent = await serve(async (request) => {
    if (request.method !== 'PUT') return new Response(null, { status: 405 })
    const frame = JSON.stringify({ out: [{ words: await request.text() }] })
    return new Response(`data: ${frame}\n\ndata: FIN\n\n`, { headers: { 'content-type': 'text/event-stream' } })
  })
  onTestFinished(() => agent.stop())
  const entry = `[[backends]]
name = "mine"
url = "${agent.url}/ask"
system = "Be brief."
method = "put"
body = { ask = { q = "{{prompt}}" }, rules = "{{system}}", temperature = 0.2 }
text = "out.0.words"
end = "FIN"`
  writeFileSync(join(cwd, 'own.toml'), entry)
  const args = ['run', 'mine', '--config', 'own.toml', '--data-dir', 'data', '--prompt', 'Hi']
  const { status, stdout } = await runUpshot(args, { cwd })
  expect([status, JSON.parse(stdout)]).toEqual([0, { ask: { q: 'Hi' }, rules: 'Be brief.', temperature: 0.2 }])
})

test('Ctrl+C does not claim to end a run that it leaves for the next start to rejoin', async () => {
  const frames = [
    { type: 'response.created', response: { id: 'r', background: true } },
    { type: 'response.output_text.delta', delta: 'Half' },
  ]
  const start = (stream) => stream.enqueue(new TextEncoder().encode(sse(frames)))
  const agent = await serve(({ method }) =>
    method === 'POST'
      ? new Response(new ReadableStream({ start }), { headers: { 'content-type': 'text/event-stream' } })
      : new Response(null, { status: 405 }),
  )
  onTestFinished(() => agent.stop())
  const data = scratchFolder()
  const launcher = await startUpshot([`${agent.url}/v1/responses`, '--port', '0', '--data-dir', data])
  onTestFinished(() => launcher.stop())
  const { id } = await (
    await launcher.fetch('/api/v1/conversations', { method: 'POST', body: '{"text":"Go."}' })
  ).json()
  await eventually(() => expect(readFileSync(join(data, 'conversations', `${id}.jsonl`), 'utf8')).toContain('"Half"'))
  await launcher.stop('SIGINT')
  expect(launcher.stderr()).toContain('Leaving 1 live run going')
  expect(launcher.stderr()).not.toContain('Ending')
})
