import { fetch as plainFetch } from 'undici'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createPatientFetch } from '../../src/launcher/patient-fetch'
import { serve } from '../support/launcher'

test("a body may be silent all night, where the library's own default ends it", async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], shouldAdvanceTime: true })
  onTestFinished(() => vi.useRealTimers())
  const bodies = []
  const server = await serve(
    () =>
      new Response(
        new ReadableStream({
          start(body) {
            bodies.push(body)
            body.enqueue(Buffer.from('a'))
          },
        }),
      ),
  )
  onTestFinished(() => server.stop())
  const responses = [await createPatientFetch()(server.url, {}), await plainFetch(server.url)]
  const texts = responses.map((response) => response.text().catch((error) => error.cause.code))
  await vi.advanceTimersByTimeAsync(400_000)
  expect(await texts[1]).toBe('UND_ERR_BODY_TIMEOUT')
  vi.advanceTimersByTime(8 * 3600_000)
  bodies[0].enqueue(Buffer.from('b'))
  bodies[0].close()
  expect(await texts[0]).toBe('ab')
})
