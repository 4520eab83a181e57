import { describe, expect, test } from 'vitest'
import { PROTOCOLS } from '../../src/backends/protocols'
import { MOCK_PROTOCOLS } from '../../src/mock/create-mock'
import { runOn } from '../support/adapters'
import { outline as outlineOf, read } from '../support/outline'
import { DIALECTS, SSE_DIALECTS } from './dialects'

async function play({ answering }, reply) {
  const { backend, runs, input } = await answering(reply)
  return { ...(await runOn(backend, input)), runs: runs() }
}

const failure = (error_type, message, response = '') => [
  {
    hook_event_name: 'StopFailure',
    error_type,
    error_message: expect.stringMatching(message),
    response,
    prompt: 'Go.',
  },
]

test('every protocol that the mock speaks has a row', () => {
  expect(DIALECTS.map(({ protocol }) => protocol)).toEqual(expect.arrayContaining(MOCK_PROTOCOLS))
})

describe.each(DIALECTS)('$protocol', (dialect) => {
  const { encode, open, text, close, filler } = dialect
  const playFrames = (...frames) => play(dialect, encode(frames))

  test('a run ends once, last, and gives one payload', async () => {
    const { log, payloads } = await playFrames(open, text('4'), text('2'), close)
    expect(log.filter(({ type }) => type === 'end')).toEqual([log.at(-1)])
    expect(payloads).toMatchObject([{ hook_event_name: 'Stop', stop_reason: 'no_tool_calls', response: '42' }])
  })

  test('a turn with a call is no answer, whatever its finish reason', async () => {
    const { outline, payloads } = await playFrames(open, text('Looking it up.'), dialect.callThenStop)
    expect(outline).toMatch(/^search:\w+ => stand-in "Looking it up."$/)
    expect(payloads).toMatchObject([{ stop_reason: 'tool_calls' }])
  })

  if (dialect.closeWithNoReason)
    test('a clean end with no finish reason confirms the draft', async () => {
      const { outline, payloads } = await playFrames(open, text('42'), dialect.closeWithNoReason)
      expect([outline, payloads.length]).toEqual(['=> final "42"', 1])
    })

  if (dialect.delegate)
    test("a child's text appears once, nested, live and in the recording", async () => {
      const body = encode(open, dialect.delegate, text('Choose B.'), dialect.repeatAll ?? [], close)
      const { outline, payloads } = await play(dialect, body)
      expect(outline).toBe('transfer_task:ok["scratch: 3 leads"] => final "Choose B."')
      expect((await read(body)).exchanges.map(outlineOf)).toEqual([outline])
      expect(payloads).toMatchObject([{ response: 'Choose B.' }])
    })

  test('characters that arrive a byte at a time stay whole', async () => {
    const bytes = new TextEncoder().encode(encode(open, text('żółw 港 🐙'), close))
    const { payloads } = await play(dialect, ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte))))
    expect(payloads).toMatchObject([{ stop_reason: 'no_tool_calls', response: 'żółw 港 🐙' }])
  })

  test('what keeps a connection open is neither an error nor a message', async () => {
    const { outline, exchange } = await playFrames(filler, open, text('A'), filler, text('B'), close)
    expect([outline, exchange.notes]).toEqual(['=> final "AB"', []])
  })

  test('a stream that just stops is interrupted, and nothing is sent again', async () => {
    const { outline, payloads, runs } = await playFrames(open, text('It is safe to delete'))
    expect([outline, runs]).toEqual(['=> interrupted "It is safe to delete"', 1])
    expect(payloads).toMatchObject(
      failure(dialect.lostAs ?? 'disconnected', /ended before|exited/, 'It is safe to delete'),
    )
  })

  test('a stream cut at any byte before its ending is no success', async () => {
    const body = encode(open, text('It is safe'))
    for (let length = 0; length <= body.length; length++)
      expect((await play(dialect, body.slice(0, length))).payloads).toMatchObject([{ hook_event_name: 'StopFailure' }])
  })

  test("an error in mid-stream keeps the text, and gives the server's words", async () => {
    const { payloads } = await playFrames(open, text('Half'), dialect.fail('The model is overloaded'))
    expect(payloads).toMatchObject(failure(expect.any(String), /The model is overloaded/, 'Half'))
  })
})

describe.each(SSE_DIALECTS)('bad input over HTTP: $protocol', (dialect) => {
  const { protocol, encode, open, text, close } = dialect
  const refusal = (status, headers?) => Response.json({ error: { message: 'No.' } }, { status, headers })

  test.each([
    ['a missing key', refusal(401), 'http_401', /needs a valid token or API key, and none was given.*--header/],
    ['429', refusal(429, { 'retry-after': '20' }), 'http_429', /too many requests\. Try again in 20 seconds/],
    ['429 with a date', refusal(429, { 'retry-after': new Date(600_000).toUTCString() }), 'http_429', /in 10 minutes/],
    ['an error inside a 200', refusal(200), 'error_in_200', /200, but with an error in place of a stream \(No\.\)/],
    ["a gateway's error frame", encode({ error: { message: 'No credit.' } }), 'error', /^No credit\.$/],
    ["llama.cpp's error line", 'error: {"code":400,"message":"Too long."}\n\n', 'error', /^Too long\.$/],
    ['plain JSON', Response.json({ answer: 42 }), 'not_a_stream', /plain JSON.*other than an event stream/],
    ['no end marker', encode(open), 'disconnected', /ended before the agent finished, with no end marker/],
    ['a stream of no known protocol', encode({ token: 'Hi' }), 'wrong_protocol', /a stream that Upshot does not know/],
  ])('%s has its own message, and the prompt is kept', async (_, reply, type, message) => {
    const { payloads, runs } = await play(dialect, reply)
    expect(payloads).toMatchObject(failure(type, message))
    expect(runs).toBe(1)
  })

  test.each(SSE_DIALECTS.filter((other) => other !== dialect))('a stream of $protocol is named', async (other) => {
    const { payloads } = await play(dialect, encode(other.open, other.text('Hi'), other.close))
    const says = `speaks ${PROTOCOLS[other.protocol]}, not ${PROTOCOLS[protocol]}.*--protocol ${other.protocol}`
    expect(payloads).toMatchObject(failure('wrong_protocol', says))
  })

  test('a connection that breaks gives its cause', async () => {
    async function* breaking() {
      yield new TextEncoder().encode(encode(open, text('Half')))
      throw new Error('other side closed')
    }
    const { payloads } = await play(dialect, ReadableStream.from(breaking()))
    expect(payloads).toMatchObject(failure('disconnected', /other side closed/, 'Half'))
  })

  test('a frame that is not JSON is reported, and costs only itself', async () => {
    const { outline, exchange } = await play(dialect, encode(open, text('A'), 'data: {"type":\n\n', text('B'), close))
    expect([outline, exchange.notes]).toMatchObject(['=> final "AB"', [{ level: 'warning' }]])
  })

  test('an abort hangs up', async () => {
    let hungUp = false
    const body = new ReadableStream({
      start: (stream) => stream.enqueue(new TextEncoder().encode(encode(open, text('A')))),
      cancel: () => void (hungUp = true),
    })
    const { backend } = await dialect.answering(body)
    const stop = new AbortController()
    async function run() {
      for await (const { type } of backend.run(
        { sessionId: 'R', text: 'Go.', past: [{ prompt: { text: 'Go.' } }] },
        stop.signal,
      ))
        if (type === 'text') stop.abort()
    }
    await expect(run()).rejects.toThrow(/abort/)
    expect(hungUp).toBe(true)
  })
})
