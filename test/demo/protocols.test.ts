import { describe, expect, test } from 'vitest'
import { recordTake } from '../../src/demo/player/take'
import { Tape } from '../../src/demo/player/tape'
import { GROUPS } from '../../src/demo/stories/catalog'
import { protocolOf } from '../../src/demo/story'
import { MOCK_PROTOCOLS } from '../../src/mock/create-mock'
import { limitOf } from '../../src/mock/limits'
import { judge } from '../../src/transcript/answer'
import { fold, payloadsOf } from '../support/outline'
import { ENDINGS, OTHER_ENDINGS } from './endings'

const STORIES = GROUPS.flatMap(({ stories }) => stories).filter(({ id }) => id !== 'thousand-calls')

describe.each(MOCK_PROTOCOLS)('in %s', (protocol) => {
  test.each(STORIES.filter((story) => protocolOf(story) !== protocol))('$id ends as expected', async (story) => {
    const other = OTHER_ENDINGS[protocol]?.[story.id]
    const { state, reason, says } = { ...ENDINGS[story.id], ...other }
    const exchanges = fold(new Tape((await recordTake(story, [], protocol)).entries).events)
    const payload = payloadsOf(exchanges).at(-1)
    const { answer } = judge(exchanges.at(-1))
    expect([answer?.state, payload.stop_reason ?? payload.error_type, answer?.turn.text]).toEqual([
      state,
      reason,
      state && expect.stringContaining(says),
    ])
    // A viewer who gets another ending is told why.
    if (other?.state) expect(limitOf(story.about, protocol)).toBeDefined()
  })
})
