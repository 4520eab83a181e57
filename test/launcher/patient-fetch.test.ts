import { channel as channelOf } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { createServer as createTcpServer } from 'node:net'
import { PassThrough } from 'node:stream'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createPatientFetch } from '../../src/launcher/patient-fetch'
import { bodyOf } from '../../src/launcher/response-body'
import { BATCH_MS } from '../../src/transcript/batch-timer'

const STREAM = { 'content-type': 'text/event-stream' }

async function serve(answer) {
  const server = createServer((request, response) => void answer(response, request))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/`
}

const fetchFrom = async (answer, init = {}) => createPatientFetch()(await serve(answer), init)

test('a connection has no time limit while it carries a body, whether it is new or used again', async () => {
  const seen = []
  const channel = channelOf('http.client.response.finish')
  const note = ({ request, response }) => seen.push({ isReused: request.reusedSocket, limit: response.socket.timeout })
  channel.subscribe(note)
  onTestFinished(() => channel.unsubscribe(note))
  const url = await serve((response) => response.end('a'))
  const patientFetch = createPatientFetch()
  for (const _ of [1, 2]) expect(await (await patientFetch(url, {})).text()).toBe('a')
  expect(seen).toEqual([
    { isReused: false, limit: 0 },
    { isReused: true, limit: 0 },
  ])
})

test('a trickle of tokens comes whole, in about one chunk for each batch', async () => {
  const from = performance.now()
  const { body } = await fetchFrom(async (response) => {
    response.writeHead(200, STREAM)
    for (let token = 0; token < 200; token++, await sleep(1)) response.write('x')
    response.end()
  })
  const chunks = []
  for await (const chunk of body) chunks.push(chunk)
  expect(Buffer.concat(chunks).toString()).toBe('x'.repeat(200))
  expect(chunks.length).toBeLessThan((2 * (performance.now() - from)) / BATCH_MS + 4)
})

test('a broken connection is reported after its last bytes', async () => {
  const { body } = await fetchFrom((it) => it.writeHead(200, STREAM).write('last', () => it.destroy()))
  await sleep(50)
  const reader = body.getReader()
  expect(String((await reader.read()).value)).toBe('last')
  await expect(reader.read()).rejects.toThrow('other side closed')
})

test('an abort ends the body with its reason, and hangs up', async () => {
  const aborter = new AbortController()
  let isClosed = false
  const hold = (it) =>
    it
      .on('close', () => (isClosed = true))
      .writeHead(200, STREAM)
      .write('a')
  const response = await fetchFrom(hold, { signal: aborter.signal })
  aborter.abort(new Error('enough'))
  await expect(response.text()).rejects.toThrow('enough')
  await expect.poll(() => isClosed).toBe(true)
})

test.each([
  ['a body that is compressed unasked', 200, { 'content-encoding': 'gzip' }, gzipSync('plain'), 'plain'],
  ['the same with deflate', 200, { 'content-encoding': 'deflate' }, deflateSync('plain'), 'plain'],
  ['the same with Brotli', 200, { 'content-encoding': 'BR' }, brotliCompressSync('plain'), 'plain'],
  ['the same with no trailer', 200, { 'content-encoding': 'gzip' }, gzipSync('plain').subarray(0, -8), 'plain'],
  ['the same with no bytes', 200, { 'content-encoding': 'gzip' }, undefined, ''],
  ['no content', 204, {}, undefined, ''],
  ['a redirect, which is not followed', 302, { location: '/elsewhere' }, 'moved', 'moved'],
])('it gives %s', async (_, status, headers, body, text) => {
  const response = await fetchFrom((it) => it.writeHead(status, headers).end(body))
  expect([response.status, await response.text()]).toEqual([status, text])
})

test('a DELETE can have a body', async () => {
  const response = await fetchFrom((it) => it.req.pipe(it), { method: 'DELETE', body: 'é' })
  expect(await response.text()).toBe('é')
})

test('a connection that breaks while the reader is behind loses no bytes', async () => {
  let held
  const { body } = await fetchFrom((it) => (held = it).writeHead(200, STREAM).write(Buffer.alloc(2 ** 20 + 1)))
  held.write('last', () => held.socket.end())
  await once(held, 'close')
  await sleep(50)
  const chunks = []
  await expect(body.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }))).rejects.toThrow('closed')
  expect(String(Buffer.concat(chunks).subarray(2 ** 20 + 1))).toBe('last')
})

test.each([
  [101, { connection: 'upgrade', upgrade: 'websocket' }, 'other side closed'],
  [999, {}, 'it answered 999'],
])('the status %i is a failure', async (status, headers, cause) => {
  await expect(fetchFrom((it) => it.writeHead(status, headers).end())).rejects.toThrow(cause)
})

test('a TLS handshake that gets no answer times out', async () => {
  const server = createTcpServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const channel = channelOf('http.client.request.start')
  let sent
  const note = ({ request }) => (sent = request)
  channel.subscribe(note)
  onTestFinished(() => channel.unsubscribe(note))
  const fetching = createPatientFetch()(`https://127.0.0.1:${server.address().port}/`, {})
  const [socket] = await once(server, 'connection')
  onTestFinished(() => void (socket.destroy(), server.close()))
  await once(socket, 'data')
  sent.emit('timeout')
  await expect(fetching).rejects.toThrow('the connection timed out')
})

test.each([
  ['a trickle rests between reads', 1, 10, true],
  ['a flood in small records, as TLS gives it, never rests', 16, 4096, false],
])('%s', async (_, records, size, rests) => {
  const readStop = vi.fn()
  const message = Object.assign(new PassThrough(), { headers: STREAM, socket: { _handle: { readStop } } })
  const reader = bodyOf(message).getReader()
  vi.useFakeTimers({ toFake: ['performance'] })
  onTestFinished(() => void vi.useRealTimers())
  for (let turn = 0; turn < 3; turn++, await nextTurn())
    for (let record = 0; record < records; record++) {
      message.write(Buffer.alloc(size))
      await reader.read()
    }
  expect(readStop.mock.calls.length > 0).toBe(rests)
})
