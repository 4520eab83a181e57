import { afterEach, expect, test, vi } from 'vitest'
import { recordTake } from '../../src/demo/player/take'
import { GROUPS } from '../../src/demo/stories/catalog'

afterEach(() => {
  vi.unstubAllGlobals()
  vi.restoreAllMocks()
})

test('a story has the same log in a visible page on a slow machine', async () => {
  const story = GROUPS.flatMap(({ stories }) => stories).find(({ id }) => id === 'the-point')
  const usual = await recordTake(story)
  let now = performance.now()
  vi.spyOn(performance, 'now').mockImplementation(() => ++now)
  vi.stubGlobal('document', { hidden: false })
  expect(await recordTake(story)).toEqual(usual)
})
