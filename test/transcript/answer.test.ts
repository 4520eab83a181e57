import { describe, expect, test } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { describeEnding } from '../../src/transcript/endings'
import { fold, outline, payloadsOf } from '../support/outline'
import { ask, call, child, end, finish, prompt, reasoning, result, root, step, text, timed } from './events'

describe('endings', () => {
  test.each([
    ['root stop', [text('A'), finish('stop'), end()], 'final', 'Stop', 'no_tool_calls', 'A'],
    ['a clean end on text', [text(' A\n'), end()], 'final', 'Stop', 'no_tool_calls', 'A'],
    [
      'a blank turn after the answer',
      [text('A'), finish(''), text('\n'), finish('stop'), end()],
      'final',
      'Stop',
      'no_tool_calls',
      'A',
    ],
    [
      'a stream lost after stop',
      [text('A'), finish('stop'), end('disconnected')],
      'final',
      'Stop',
      'no_tool_calls',
      'A',
    ],
    ['Stop pressed after stop', [text('A'), finish('stop'), end('cancelled')], 'final', 'Stop', 'no_tool_calls', 'A'],
    ['an error after stop', [text('A'), finish('stop'), end('failed')], 'interrupted', 'StopFailure', 'error', 'A'],
    [
      'an answer that only history has',
      [{ type: 'revise', sessionId: 'R', text: 'A' }, end()],
      'final',
      'Stop',
      'no_tool_calls',
      'A',
    ],
    [
      'a draft that was taken back',
      [text('A'), { type: 'discard', sessionId: 'R' }, end()],
      undefined,
      'Stop',
      'no_tool_calls',
      '',
    ],
    ['the output limit', [text('A'), finish('length'), end()], 'cut-off', 'Stop', 'length', 'A'],
    ['the output limit during reasoning', [reasoning('hm'), finish('length'), end()], 'cut-off', 'Stop', 'length', ''],
    [
      'the output limit on a turn with a call',
      [text('A'), call('1'), finish('length'), result('1'), end()],
      'cut-off',
      'Stop',
      'length',
      'A',
    ],
    ['a refusal', [text('No.'), finish('refusal'), end()], 'refused', 'Stop', 'refusal', 'No.'],
    [
      'a refusal without text',
      [text('Looking.'), step('1'), finish('refusal'), end()],
      'refused',
      'Stop',
      'refusal',
      '',
    ],
    [
      'a clean end on a call',
      [text('Port 8443 is free.'), step('1'), end()],
      'stand-in',
      'Stop',
      'tool_calls',
      'Port 8443 is free.',
    ],
    [
      'a clean end on a later, silent call',
      [text('A'), step('1'), step('2'), end()],
      'stand-in',
      'Stop',
      'tool_calls',
      'A',
    ],
    [
      'stop with a call',
      [text('A'), call('1'), finish('stop'), result('1'), end()],
      'stand-in',
      'Stop',
      'tool_calls',
      'A',
    ],
    ['calls and no text', [step('1'), end()], undefined, 'Stop', 'tool_calls', ''],
    [
      'only a child spoke',
      [call('1'), finish('tool_calls'), child('C', '1'), text('A', 'C'), finish('stop', 'C'), result('1'), end()],
      undefined,
      'Stop',
      'tool_calls',
      '',
    ],
    [
      'a rejection',
      [text('A'), call('1'), finish('tool_calls'), result('1', 'rejected'), end('rejected')],
      undefined,
      'Stop',
      'tool_rejected',
      '',
    ],
    [
      'an answer after a rejection',
      [call('1'), finish('tool_calls'), result('1', 'rejected'), text('OK'), finish('stop'), end()],
      'final',
      'Stop',
      'no_tool_calls',
      'OK',
    ],
    ['nothing at all', [end()], undefined, 'Stop', 'no_tool_calls', ''],
    [
      'Stop pressed between the stages of a forced hand-off',
      [text('A'), finish('stop'), root('writer'), end('cancelled')],
      'interrupted',
      'StopFailure',
      'cancelled',
      'A',
    ],
    ['user stop on a draft', [text('A'), end('cancelled')], 'interrupted', 'StopFailure', 'cancelled', 'A'],
    ['user stop on a call', [text('A'), call('1'), end('cancelled')], undefined, 'StopFailure', 'cancelled', ''],
    ['a lost stream', [text('A'), end('disconnected')], 'interrupted', 'StopFailure', 'disconnected', 'A'],
    [
      'a stream lost after a turn with no reason',
      [text('A'), finish(''), end('disconnected')],
      'interrupted',
      'StopFailure',
      'disconnected',
      'A',
    ],
    [
      'a stream lost after the root went on',
      [text('A'), finish('stop'), reasoning('hm'), end('disconnected')],
      'interrupted',
      'StopFailure',
      'disconnected',
      'A',
    ],
    [
      'an error with a code',
      [text('A'), end('failed', { code: 'rate_limited' })],
      'interrupted',
      'StopFailure',
      'rate_limited',
      'A',
    ],
    ['an error without one', [end('failed')], undefined, 'StopFailure', 'error', ''],
  ])('%s', (_, events, state, event, reason, response) => {
    const [exchange] = fold(timed(...events))
    const [payload] = payloadsOf([exchange])
    expect(judge(exchange).answer?.state).toBe(state)
    expect(payload).toMatchObject({
      hook_event_name: event,
      [event === 'Stop' ? 'stop_reason' : 'error_type']: reason,
      response,
    })
    expect(describeEnding(exchange, judge(exchange)) === undefined).toBe(state === 'final')
  })
})

describe('while the run goes on', () => {
  test.each([
    ['root text is a draft', [text('A')], '=> draft "A"'],
    ['the first sign of a call folds it', [text('A'), call('1')], '"A" tool:open => nothing'],
    ['stop confirms it before the run ends', [text('A'), finish('stop')], '=> final "A"'],
    ['stop with a call does not', [text('A'), call('1'), finish('stop')], '"A" tool:open => nothing'],
    [
      "a child's stop is activity",
      [call('1'), finish('tool_calls'), child('C', '1'), text('A', 'C'), finish('stop', 'C')],
      'tool:open["A"] => nothing',
    ],
    ['so is that of a session nobody announced', [text('A', 'X'), finish('stop', 'X')], 'stray["A"] => nothing'],
    [
      'the root speaking again folds the answer',
      [text('A'), finish('stop'), root('writer'), text('B')],
      '"A" => draft "B"',
    ],
    [
      'a run that ends on an ask has not ended the exchange',
      [call('1'), ask('1'), end('waiting')],
      'tool:open => nothing',
    ],
  ])('%s', (_, events, expected) => {
    const exchanges = fold(timed(...events))
    expect(exchanges.map(outline)).toEqual([expected])
    expect(payloadsOf(exchanges)).toEqual([])
  })
})

describe('a second prompt', () => {
  test('starts an exchange after a confirmed answer, and ends the first', () => {
    const exchanges = fold(timed(text('A'), finish('stop'), prompt('More', 'steer'), root(), text('B')))
    expect(exchanges.map(outline)).toEqual(['=> final "A"', '=> draft "B"'])
    expect(payloadsOf(exchanges)).toHaveLength(1)
  })

  test('joins the open exchange as a steer before one', () => {
    const [exchange, second] = fold(timed(step('1'), prompt('In French', 'steer'), text('Oui'), finish('stop'), end()))
    expect(second).toBeUndefined()
    expect(exchange.notes).toMatchObject([{ kind: 'steer', text: 'In French' }])
  })
})

describe('the Stop payload', () => {
  test("lists children's calls in order and counts each turn once", () => {
    const usage = { inputTokens: 100, outputTokens: 10, cost: 0.1 }
    const events = [
      call('1', 'delegate'),
      finish('tool_calls', 'R', usage),
      child('C', '1'),
      call('2', 'shell', 'C'),
      finish('tool_calls', 'C', usage),
    ]
    const [payload] = payloadsOf(
      fold(
        timed(
          events,
          result('2', 'error'),
          result('1'),
          step('3', 'note'),
          text('Done. '),
          finish('stop', 'R', usage),
          end(),
        ),
      ),
    )
    expect(JSON.stringify(payload)).toBe(
      JSON.stringify({
        hook_event_name: 'Stop',
        session_id: 'R',
        cwd: '/',
        stop_hook_active: false,
        stop_reason: 'no_tool_calls',
        response: 'Done.',
        last_assistant_message: 'Done.',
        finish_reason: 'stop',
        prompt: 'Go.',
        agent: 'root',
        tools: [
          { name: 'delegate', agent: 'root', outcome: 'ok' },
          { name: 'shell', agent: 'helper', outcome: 'error' },
          { name: 'note', agent: 'root', outcome: 'ok' },
        ],
        usage: { input_tokens: 300, output_tokens: 30 },
        cost: 0.3,
        duration_ms: 14_000,
      }),
    )
  })

  test('leaves out what was not reported, and never cuts the response', () => {
    const long = '"$(x)"\n'.repeat(100_000).trim()
    const [payload] = payloadsOf(fold([text(long), end()].map((event) => ({ at: 0, ...event }))))
    expect(payload.response).toBe(long)
    expect(Object.keys(JSON.parse(JSON.stringify(payload))).join(' ')).toBe(
      'hook_event_name session_id cwd stop_hook_active stop_reason response last_assistant_message tools',
    )
  })
})
