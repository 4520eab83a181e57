import { render } from '@testing-library/react'
import { expect, test } from 'vitest'
import { lastItem } from '../../src/transcript/list'
import { EMPTY_TRANSCRIPT } from '../../src/transcript/model'
import { reduceAll } from '../../src/transcript/reduce'
import { Summary } from '../../src/ui/activity/summary'
import { call, end, finish, result, timed } from '../transcript/events'

test.each([
  ['1 step · 1 not run', [call('a'), finish('tool_calls'), result('a', 'not_run')]],
  ['context compacted', [{ type: 'compaction', sessionId: 'R', summary: 'So far.' }]],
])('the folded line says "%s"', (words, events) => {
  const exchange = lastItem(reduceAll(EMPTY_TRANSCRIPT, timed(events, end())))
  expect(render(<Summary exchange={exchange} />).container).toHaveTextContent(words)
})
