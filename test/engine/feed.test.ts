import { expect, onTestFinished, test, vi } from 'vitest'
import { Changes } from '../../src/engine/conversation/changes'
import { openFeed } from '../../src/engine/http/feed'

test('a feed is never silent for more than six seconds, and leaves no timer behind', async () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const changes = new Changes(0)
  const reader = openFeed({ changes, status: () => changes.revisions }, [], '').getReader()
  const start = Date.now()
  const arrivals = []
  const reading = (async () => {
    for (let next = await reader.read(); !next.done; next = await reader.read())
      arrivals.push([Date.now() - start, new TextDecoder().decode(next.value).split(/\s/)[0]])
  })()
  await vi.advanceTimersByTimeAsync(4000)
  changes.listChanged('backends')
  await vi.advanceTimersByTimeAsync(10_000)
  await reader.cancel()
  await reading
  expect(arrivals).toEqual([
    [0, 'data:'],
    [4000, 'data:'],
    [6000, ':'],
    [12_000, ':'],
  ])
  expect(vi.getTimerCount()).toBe(0)
})
