import { describe, expect, test } from 'vitest'
import { capture } from '../support/captures'
import { outline, read } from '../support/outline'
import { R, sse, stored } from '../support/wire'

const ANSWER = 'żółw 港 🐙 \ufffd'
const STREAM = sse(R.open(), R.says(ANSWER))
const HISTORY = { id: 'R', messages: [stored.user('Go.'), stored.says('root', ANSWER)] }
const HEADERS = 'HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n'

const utf16 = (text) => Buffer.from(text, 'utf16le')
const utf32 = (text) => Buffer.from(Uint32Array.from(text, (character) => character.codePointAt(0)).buffer)

describe.each([
  ['a stream', STREAM],
  ['a history', JSON.stringify(HISTORY)],
  ['a pretty-printed history', JSON.stringify(HISTORY, null, 2)],
])('%s', (_, text) => {
  test.each([
    ['UTF-8 with a mark', `\ufeff${text}`],
    ['UTF-16LE', utf16(`\ufeff${text}`)],
    ['UTF-16BE', utf16(`\ufeff${text}`).swap16()],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['CR CR LF', text.replaceAll('\n', '\r\r\n')],
    ['no last newline', text.trimEnd()],
    ['blank lines around it', `\n \n${text}\n\n`],
    ['spaces at the ends of lines', text.replaceAll('\n', ' \n')],
    ['headers above it', HEADERS + text],
    ['two blocks of headers', `HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200\r\nserver: x\r\n\r\n${text}`],
  ])('is read with %s, whole or a byte at a time', async (_, file) => {
    for (const pieces of [[file], [...Buffer.from(file)].map((byte) => Uint8Array.of(byte))]) {
      const { exchanges, faults } = await read(...pieces)
      expect([exchanges.map(outline), faults]).toEqual([[`=> final "${ANSWER}"`], []])
    }
  })
})

test('responses that were appended to one file are read, each under its headers', async () => {
  const { exchanges, faults } = await read((HEADERS + STREAM).repeat(2))
  expect([exchanges.length, faults]).toEqual([2, []])
})

test('a stream whose blank lines were removed is read', async () => {
  expect((await read(STREAM.replaceAll('\n\n', '\n'))).exchanges.map(outline)).toEqual([`=> final "${ANSWER}"`])
})

test.each([
  ['nothing', '', 1, /empty/],
  ['prose', '\nDear reader', 2, /not an event stream/],
  ['HTML', '<!doctype html>', 1, /HTML/],
  ['a refused request', 'HTTP/1.1 401 Unauthorized\r\n\r\n{"message":"no"}', 1, /answered 401 Unauthorized/],
  ['headers alone', HEADERS, 1, /no body/],
  ['another protocol', 'data: {"piece":"Hi"}\n\n', 1, /no events of a protocol.*"piece"/],
  ['a broken frame under headers', HEADERS + sse(R.open(), 'data: {oops\n\n'), 10, /frame cannot be read/],
  ['a cut frame', sse(R.open(), 'data: {"type":"agent_ch'), 7, /frame cannot be read/],
  ['a field of the wrong type', sse(R.open(), { ...R.text(''), content: 7 }), 7, /"content" should be string, not 7/],
  ['a stray line', sse(R.open(), 'curl: (18) transfer closed\n'), 7, /should start with "data:"/],
  ['Latin-1', Buffer.from(sse(R.open(), R.says('café')), 'latin1'), 1, /not UTF-8/],
  ['UTF-16 with no mark', utf16(STREAM), 1, /not UTF-8, or UTF-16 with a byte-order mark/],
  ['UTF-32', utf32(`\ufeff${STREAM}`), 1, /not UTF-8/],
  ['broken JSON', '{\n  "id": "R",\n  "messages": [}\n}', 3, /not valid JSON/],
  ['other JSON', '{"message":"session not found"}', 1, /not a stored docker-agent session/],
  ['JSON with only an id', '{"id":"a"}', 1, /not a stored docker-agent session/],
  ['a completion', '{"id":"a","choices":[]}', 1, /not streamed/],
  ['an unknown role', '{"id":"R","messages":[{"message":{"role":"Assistant"}}]}', 1, /messages.0.message.role/],
  ['a newer log', '{"format":"upshot-conversation","version":9}\n', 1, /format 9/],
])('%s is reported with its line', async (_, file, line, message) => {
  expect((await read(file)).faults).toEqual([{ type: 'fault', line, message: expect.stringMatching(message) }])
})

test('a broken frame costs only itself', async () => {
  const { exchanges, faults } = await read(capture('plain.sse').replace('"type":"mcp_init_started"}', ''))
  expect([exchanges.map(outline), faults.length]).toEqual([['=> final "Hello! How can I help?"'], 1])
})
