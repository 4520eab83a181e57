import { channel as channelOf } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { createPatientFetch } from '../../src/launcher/patient-fetch'
import { BATCH_MS } from '../../src/transcript/batch-timer'

const STREAM = { 'content-type': 'text/event-stream' }

async function fetchFrom(answer, init = {}) {
  const server = createServer((request, response) => void answer(response, request))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return createPatientFetch()(`http://127.0.0.1:${server.address().port}/`, init)
}

test('a body goes on after the socket has reported a long silence', async () => {
  const sockets = []
  const channel = channelOf('http.client.response.finish')
  const note = ({ response }) => sockets.push(response.socket)
  channel.subscribe(note)
  onTestFinished(() => channel.unsubscribe(note))
  let held
  const response = await fetchFrom((it) => (held = it).writeHead(200, STREAM).write('a'))
  sockets[0].emit('timeout')
  held.end('b')
  expect(await response.text()).toBe('ab')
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
  let closed
  const hold = (it) => (closed = once(it, 'close')) && it.writeHead(200, STREAM).write('a')
  const response = await fetchFrom(hold, { signal: aborter.signal })
  aborter.abort(new Error('enough'))
  await expect(response.text()).rejects.toThrow('enough')
  await closed
})

test.each([
  ['a body that is compressed unasked', 200, { 'content-encoding': 'gzip' }, gzipSync('plain'), 'plain'],
  ['no content', 204, {}, undefined, ''],
  ['a redirect, which is not followed', 302, { location: '/elsewhere' }, 'moved', 'moved'],
])('it gives %s', async (_, status, headers, body, text) => {
  const response = await fetchFrom((it) => it.writeHead(status, headers).end(body))
  expect([response.status, await response.text()]).toEqual([status, text])
})
