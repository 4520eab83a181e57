import fc from 'fast-check'
import { beforeAll, describe, expect, test, vi } from 'vitest'
import { PLAYED, Player } from '../../src/demo/player/player'
import { recordTake } from '../../src/demo/player/take'
import { Tape } from '../../src/demo/player/tape'
import { GROUPS } from '../../src/demo/stories/catalog'
import { judge } from '../../src/transcript/answer'
import { toArray } from '../../src/transcript/list'
import { fold, outline, payloadsOf } from '../support/outline'
import { ENDINGS } from './endings'

const STORIES = GROUPS.flatMap(({ stories }) => stories)
const shown = ({ chat }) => ({
  exchanges: toArray(chat.store.getState().transcripts.get(PLAYED).transcript),
  now: chat.clock.now(),
})

test('there are at least 25 stories, each with an address and an expected ending of its own', () => {
  expect(STORIES.length).toBeGreaterThanOrEqual(25)
  expect(STORIES.map(({ id }) => id).sort()).toEqual(Object.keys(ENDINGS).sort())
})

describe.each(STORIES)('$id', (story) => {
  let take
  beforeAll(async () => {
    take = await recordTake(story)
  }, 60_000)

  test('ends as expected, and gives the same log each time', async () => {
    const exchanges = fold(new Tape(take.entries).events)
    const payload = payloadsOf(exchanges).at(-1)
    const { state, reason } = ENDINGS[story.id]
    expect([
      exchanges.length,
      judge(exchanges.at(-1)).answer?.state,
      payload.stop_reason ?? payload.error_type,
    ]).toEqual([story.scenarios.length + (story.hook?.followUps?.length ?? 0), state, reason])
    expect(take.entries.filter(({ at }) => at < take.entries[0].at - 1000)).toEqual([])
    expect(JSON.stringify(await recordTake(story))).toBe(JSON.stringify(take))
  })

  test('is the same at any position, whether scrubbed or played to it', () => {
    const tape = new Tape(take.entries)
    const { length } = tape.events
    const targets = fc.sample(fc.nat(length), { seed: 4, numRuns: length > 1000 ? 5 : 25 })
    const [playing, scrubbing] = [new Player(tape, {}), new Player(tape, {})]
    const played = new Map([[0, shown(playing)]])
    playing.state.subscribe(({ position }) => played.set(position, shown(playing)))
    playing.state.setState({ speed: length > 1000 ? 16 : 1 })
    vi.useFakeTimers()
    playing.play()
    vi.runAllTimers()
    vi.useRealTimers()
    const stops = [...played.keys()]
    expect(stops.at(-1)).toBe(length)
    for (const position of targets.map((target) => stops[target % stops.length])) {
      scrubbing.seek(position)
      expect(shown(scrubbing)).toEqual(played.get(position))
      expect(shown(scrubbing).exchanges).toEqual(fold(tape.events.slice(0, position)))
    }
  })
})

test('another reply changes a story only from that reply on', async () => {
  let asked = 0
  for (const story of STORIES.filter(({ id }) => id !== 'thousand-calls')) {
    const own = await recordTake(story)
    const first = own.entries.findIndex(({ type }) => type === 'reply')
    if (first < 0) continue
    asked++
    const other = await recordTake(story, [{ decision: own.replies[0].decision === 'approve' ? 'reject' : 'approve' }])
    const [a, b] = [own, other].map(({ entries }) => new Tape(entries).events)
    const at = a.findIndex(({ type }) => type === 'reply')
    expect([b.slice(0, at), b[at].type]).toEqual([a.slice(0, at), 'reply'])
    expect(fold(b).map(outline)).not.toEqual(fold(a).map(outline))
  }
  expect(asked).toBeGreaterThanOrEqual(5)
})
