import { expect } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { explain } from '../../src/transcript/explain'
import { toArray } from '../../src/transcript/list'
import { stopPayload } from '../../src/transcript/stop-payload'
import { Trace } from '../../src/ui/inspector/trace'
import { fold, outline } from '../support/outline'

/** Puts frames and events through everything that reads a transcript, and gives its exchanges. */
export function digest(entries) {
  const trace = new Trace()
  for (const entry of entries) trace.push(entry)
  const exchanges = fold(entries.filter(({ type }) => type !== 'frame'))
  expect(trace.exchanges).toHaveLength(exchanges.length)
  for (const exchange of exchanges) {
    const { answer, ending } = judge(exchange)
    const payload = stopPayload(exchange, { cwd: '/' })
    expect(payload?.hook_event_name).toBe(ending?.event)
    // It walks from calls to their children as the page does, so a cycle overflows the stack.
    outline(exchange)
    for (const session of exchange.sessions.values()) {
      for (const turn of toArray(session.steps).filter(({ kind }) => kind === 'turn'))
        expect(explain(exchange, session, turn).isAnswer).toBe(turn === answer?.turn)
    }
  }
  return exchanges
}
