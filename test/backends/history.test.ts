import { expect, test } from 'vitest'
import { outline, read } from '../support/outline'
import { stored } from '../support/wire'

const { user, implicit, says, calls, result } = stored
const transfer = (id, agent = 'helper') => [id, 'transfer_task', { agent }]
const background = [calls('root', ['1', 'run_background_agent', { agent: 'helper' }]), result('1')]
const exchangesOf = async (messages) => (await read(JSON.stringify({ id: 'R', messages }))).exchanges
const LATER = '2026-01-01T00:05:00Z'

test.each([
  [
    "a child's stop",
    [
      calls('root', transfer('1')),
      implicit(),
      says('helper', 'scratch: 3 leads'),
      result('1', 'scratch: 3 leads'),
      says('root', 'Choose B.'),
    ],
    ['transfer_task:ok["scratch: 3 leads"] => final "Choose B."'],
  ],
  [
    'an abort between the child and its result',
    [calls('root', transfer('1')), implicit(), says('helper', 'x'), user('Next'), says('root', 'B')],
    ['transfer_task:open["x"] => disconnected', '=> final "B"'],
  ],
  [
    'a child under the wrong name',
    [calls('root', transfer('1')), implicit(), says('root', 'x')],
    ['transfer_task:open["x"] => disconnected'],
  ],
  [
    'a background agent that finishes after the answer',
    [background, says('root', 'A'), implicit(), says('helper', 'x')],
    ['run_background_agent:ok["x"] => final "A"'],
  ],
  [
    'one that finishes in the next exchange',
    [background, says('root', 'A'), user('Next'), implicit(), says('helper', 'x'), says('root', 'B')],
    ['run_background_agent:ok["x"] => final "A"', '=> final "B"'],
  ],
  [
    'one that failed before its first turn',
    [background, implicit(), says('root', 'A')],
    ['run_background_agent:ok => final "A"'],
  ],
  [
    'one that failed midway',
    [background, implicit(), calls('helper', ['2', 'read']), result('2'), says('root', 'A')],
    ['run_background_agent:ok[read:ok] => final "A"'],
  ],
  [
    'one that failed midway, before a new prompt',
    [
      background,
      says('root', 'A'),
      implicit(),
      calls('helper', ['2', 'read']),
      result('2'),
      user('Next'),
      says('root', 'B'),
    ],
    ['run_background_agent:ok[read:ok] => final "A"', '=> final "B"'],
  ],
  [
    'one that goes on after a filtered turn',
    [background, says('root', 'A'), implicit(), says('helper', 'x', 'content_filter'), says('helper', 'y')],
    ['run_background_agent:ok["x" "y"] => final "A"'],
  ],
  [
    'one that goes on after a stop',
    [background, says('root', 'A'), implicit(), says('helper', 'x'), says('helper', 'y')],
    ['run_background_agent:ok["x" "y"] => final "A"'],
  ],
  [
    'one that hands off',
    [
      background,
      says('root', 'A'),
      implicit(),
      calls('helper', ['2', 'handoff', { agent: 'other' }]),
      result('2'),
      says('other', 'y'),
    ],
    ['run_background_agent:ok[handoff:ok "y"] => final "A"'],
  ],
  [
    'one that is made to hand off',
    [
      background,
      says('root', 'A'),
      implicit(),
      says('helper', 'x'),
      implicit('The agent helper handed over.'),
      says('other', 'y'),
    ],
    ['run_background_agent:ok["x" "y"] => final "A"'],
  ],
  [
    'one whose agent the root then hands off to',
    [
      background,
      calls('root', ['2', 'handoff', { agent: 'helper' }]),
      result('2'),
      implicit(),
      says('helper', 'x'),
      says('helper', 'A'),
    ],
    ['run_background_agent:ok["x"] handoff:ok => final "A"'],
  ],
  ['one whose call is lost', [says('root', 'A'), implicit(), says('helper', 'x')], ['stray["x"] => final "A"']],
  [
    'one whose call is lost, before the root has spoken',
    [implicit(), says('helper', 'x'), says('root', 'A')],
    ['stray["x"] => final "A"'],
  ],
  [
    'one that delegates in turn',
    [
      background,
      says('root', 'A'),
      implicit(),
      calls('helper', transfer('2', 'other')),
      implicit(),
      says('other', 'y'),
      result('2', 'y'),
      says('helper', 'x'),
    ],
    ['run_background_agent:ok[transfer_task:ok["y"] "x"] => final "A"'],
  ],
  [
    'a steer that a child took',
    [
      calls('root', transfer('1')),
      implicit(),
      says('helper', 'x'),
      user('Also'),
      says('helper', 'y'),
      result('1', 'y'),
      says('root', 'A'),
    ],
    ['transfer_task:ok["x" "y"] => final "A"'],
  ],
  [
    'a prompt long after a tool result',
    [calls('root', ['1', 'read']), result('1'), user('Next', LATER), says('root', 'B')],
    ['read:ok => tool_calls', '=> final "B"'],
  ],
  [
    "a forced hand-off's notice",
    [says('root', 'x'), implicit('The agent root handed over.'), says('writer', 'A')],
    ['"x" => final "A"'],
  ],
  [
    'March, with another key and no reasons',
    [{ agentName: 'lead', message: { role: 'assistant', content: 'A', created_at: LATER } }],
    ['=> final "A"'],
  ],
])('%s', async (_, messages, expected) => {
  expect((await exchangesOf([user('Go.'), ...messages.flat()])).map(outline)).toEqual(expected)
})

test('an exchange that ends on a tool result says that its ending was not recorded', async () => {
  const [exchange] = await exchangesOf([user('Go.'), calls('root', ['1', 'read']), result('1')])
  expect(exchange.end.message).toMatch(/did not record how this exchange ended/)
})

test('a session with no messages has no exchanges', async () => {
  expect(await read('{"id":"R","messages":null}')).toMatchObject({ exchanges: [], faults: [] })
})
