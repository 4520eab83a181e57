import { afterEach, expect, test, vi } from 'vitest'
import { hostedBackend } from '../../src/page-host/hosted-backend'

function read(body) {
  vi.stubGlobal('fetch', async () => new Response(body))
  return hostedBackend('https://chat.example/app/')
}
afterEach(() => vi.unstubAllGlobals())

test.each(['utf8', 'utf16le'])('upshot.json is read as %s with a byte-order mark', async (encoding) => {
  const backend = await read(Buffer.from('\ufeff{"backend":"../agent"}', encoding))
  expect(backend.url).toBe('https://chat.example/agent')
})

test.each([
  ['[]', 'but is a list'],
  ['{"backend":""}', '"backend" must be an address'],
  ['{"backend":"/agent",}', 'JSON'],
])('the upshot.json %s is an error, and not the scripted agent', async (body, cause) => {
  await expect(read(body)).rejects.toThrow(cause)
})
