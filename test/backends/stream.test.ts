import { describe, expect, test } from 'vitest'
import { fold, outline, payloadsOf, read } from '../support/outline'
import { R, session, sse } from '../support/wire'

const C = session('C', 'helper')
const D = session('D', 'helper')
const transfer = (id, from = R) => from.calls(id, 'transfer_task', { agent: 'helper' })
const bothTransfers = [
  R.partial('1', 'transfer_task', { agent: 'helper' }),
  transfer('2'),
  R.run('1', 'transfer_task', { agent: 'helper' }),
  C.started,
  D.started,
]
const completed = (id, ...turns) => ({
  type: 'sub_session_completed',
  sub_session: {
    id,
    messages: turns.map((ids) => ({
      message: { message: { role: 'assistant', tool_calls: ids.map((callId) => ({ id: callId })) } },
    })),
  },
})
const run = async (...frames) => (await read(sse(R.open(), frames))).exchanges
/** The exchange as it stands before the body ends. */
const soFar = async (...frames) => fold((await read(sse(R.open(), frames))).events.slice(0, -1)).at(-1)

test.each([
  ['usage without a reason', [R.text('42'), R.finish(), R.stopped()], '=> final "42"'],
  ['no usage at all', [R.text('A'), R.added, R.text('B'), R.added, R.stopped()], '"A" => final "B"'],
  ['a body that just closes', [R.text('It is safe to delete')], '=> interrupted "It is safe to delete"'],
  [
    'a stream lost in a forced hand-off',
    [R.says('A'), { type: 'agent_info', agent_name: 'writer' }],
    '=> interrupted "A"',
  ],
  ['a lost stream_stopped after stop', [R.says('A')], '=> final "A"'],
  ['a lost stream_stopped after the output limit', [R.text('A'), R.finish('length')], '=> interrupted "A"'],
  [
    "a child's end is not the root's",
    [transfer('1'), C.started, C.says('A'), C.stopped()],
    'transfer_task:open["A"] => disconnected',
  ],
  [
    'stop on a turn whose call runs',
    [R.text('A'), R.partial('1', 'read'), R.finish('stop'), R.run('1', 'read'), R.respond('1')],
    '"A" read:ok => disconnected',
  ],
  [
    "a child's silent retry",
    [transfer('1'), C.started, C.text('Who'), C.says('Whole.'), C.stopped(), R.respond('1', 'Whole.'), R.says('A')],
    'transfer_task:ok["Whole."] => final "A"',
  ],
  ['the string "null" as a reason', [R.text('A'), R.finish('null'), R.says('B'), R.stopped()], '"A" => final "B"'],
  [
    'a reason only on stream_stopped',
    [R.text('A'), R.added, { ...R.stopped(), finish_reason: 'length' }],
    '=> cut-off "A"',
  ],
  [
    'a call that a silent retry abandoned for an answer',
    [R.partial('1', 'read'), R.says('A'), R.stopped()],
    '=> final "A"',
  ],
  [
    'a call that a silent retry made again',
    [R.partial('1', 'read'), R.calls('2', 'read'), R.respond('2'), R.says('A')],
    'read:ok => final "A"',
  ],
  [
    'a call that a fallback discarded',
    [R.text('x'), R.partial('1', 'read'), { type: 'model_fallback' }, R.says('A')],
    '(notice) => final "A"',
  ],
  [
    'a retracted call',
    [R.text('A'), R.partial('1', 'read'), { type: 'tool_calls_retracted', tool_call_ids: ['1'] }, R.finish('stop')],
    '=> final "A"',
  ],
  [
    'calls that a refusal never ran',
    [R.text('No.'), R.partial('1', 'read'), R.finish('refusal'), R.stopped()],
    'read:open => refused "No."',
  ],
  [
    'a call with no partial',
    [R.text('A'), R.finish('tool_calls'), R.run('1', 'read'), R.respond('1'), R.says('B')],
    '"A" read:ok => final "B"',
  ],
  [
    'a call with no partial and no usage',
    [R.text('A'), R.run('1', 'read'), R.respond('1'), R.says('B')],
    '"A" read:ok => final "B"',
  ],
  [
    'a child that uses the id of its own call',
    [
      transfer('0'),
      C.started,
      C.calls('0', 'read'),
      C.respond('0', 'x', true),
      C.says('A'),
      C.stopped(),
      R.respond('0', 'A'),
      R.says('B'),
    ],
    'transfer_task:ok[read:error "A"] => final "B"',
  ],
  [
    'a failed child in March, which never stops',
    [
      transfer('1'),
      C.started,
      { type: 'error', error: 'x' },
      R.respond('1', 'x', true),
      R.calls('2', 'read'),
      R.respond('2'),
      R.says('A'),
    ],
    'transfer_task:error[(notice)] read:ok => final "A"',
  ],
  [
    'usage for indexing or a refresh',
    [
      R.text('A'),
      { type: 'token_usage', session_id: '' },
      { ...R.usage('stop'), usage: { snapshot_only: true } },
      R.says('B'),
    ],
    '=> final "AB"',
  ],
  [
    'unknown types',
    [R.text('A'), { type: 'constructor' }, { type: 'new_thing', session_id: 'X', content: 'x' }, R.finish('stop')],
    '=> final "A"',
  ],
  [
    'two children of one agent, whose calls cross',
    [
      bothTransfers,
      C.text('c'),
      D.text('d'),
      C.calls('3', 'forC'),
      D.calls('4', 'forD'),
      C.respond('3'),
      D.respond('4'),
      C.says('C'),
      C.stopped(),
      completed('C', ['3'], []),
      R.respond('1', 'C'),
      D.says('D'),
      D.stopped(),
      completed('D', ['4'], []),
      R.respond('2', 'D'),
      R.says('A'),
    ],
    'transfer_task:ok["c" forC:ok "C"] transfer_task:ok["d" forD:ok "D"] => final "A"',
  ],
])('%s', async (_, frames, expected) => {
  expect((await run(frames)).map(outline)).toEqual([expected])
})

test('a recording that starts inside a child finds its root when the child ends', async () => {
  const { exchanges } = await read(
    sse(C.says('x'), C.stopped(), { ...completed('C'), parent_session_id: 'R' }, R.says('A'), R.stopped()),
  )
  expect(exchanges.map(outline)).toEqual(['stray["x"] => final "A"'])
})

test('children nest to any depth', async () => {
  const levels = Array.from({ length: 30 }, (_, depth) => session(`S${depth}`, 'helper'))
  const down = levels.map((level, depth) => [transfer(`t${depth}`, levels[depth - 1]), level.started])
  const up = levels
    .map((level, depth) => [level.says(`${depth}`), level.stopped(), R.respond(`t${depth}`, `${depth}`)])
    .reverse()
  const inner = levels.reduceRight((work, _, depth) => `transfer_task:ok[${work}"${depth}"] `, '')
  expect((await run(down, up, R.says('A'))).map(outline)).toEqual([`${inner}=> final "A"`])
})

describe('errors', () => {
  test.each([
    ['with its code', [R.error('slow down', 'rate_limited'), R.stopped('error')], 'rate_limited'],
    ['with no stream_stopped', [R.error('slow down')], 'error'],
    ['with a stale reason', [R.error('slow down', 'tool_failed'), R.stopped('continue')], 'tool_failed'],
    ['as a reason alone', [R.stopped('loop_detected')], 'loop_detected'],
  ])('a root error fails the exchange %s', async (_, frames, type) => {
    expect(payloadsOf(await run(frames))).toMatchObject([{ hook_event_name: 'StopFailure', error_type: type }])
  })

  test('one that the root survives is a warning', async () => {
    const [exchange] = await run(R.error('compaction failed'), R.says('A'), R.stopped())
    expect(outline(exchange)).toBe('=> final "A"')
    expect(exchange.notes).toMatchObject([{ level: 'warning', text: 'compaction failed' }])
  })

  test('one before the stream starts still ends the exchange', async () => {
    const { exchanges } = await read(sse(R.user('Go.'), R.error('blocked', 'hook_blocked'), R.stopped('')))
    expect(payloadsOf(exchanges)).toMatchObject([
      { error_type: 'hook_blocked', error_message: 'blocked', prompt: 'Go.' },
    ])
  })
})

describe('partial arguments', () => {
  const fragment = (args) => ({ ...R.partial('1', 'search', args), tool_definition: undefined })
  test.each([
    [
      'March',
      ['{"q":"', '{"q":"a', '{"q":"aa', '{"q":"aa"}'].map((args) => R.partial('1', 'search', args)),
      { tool_call: { id: '1' } },
    ],
    ['July', [R.partial('1', 'search', '{"q":"'), ...['a', 'a', '"}'].map(fragment)], { tool_call_id: '1' }],
  ])('%s', async (_, partials, reference) => {
    const exchange = await soFar(partials, R.finish('tool_calls'), {
      type: 'tool_call_response',
      ...reference,
      response: 'found',
    })
    expect(exchange.sessions.get('R').steps.chunks[0][0].calls.chunks[0]).toMatchObject([
      { args: '{"q":"aa"}', result: { output: 'found' } },
    ])
  })
})

describe('asks', () => {
  const limit = { type: 'max_iterations_reached', max_iterations: 2 }
  const elicit = (rest) => ({ type: 'elicitation_request', message: 'Well?', elicitation_id: 'e', ...rest })

  test('a limit stays open while only a sibling goes on', async () => {
    expect((await soFar(bothTransfers, limit, C.says('A'), C.stopped())).asks).toMatchObject([{ kind: 'limit' }])
    expect((await soFar(bothTransfers, limit, C.says('A'), D.text('B'))).asks).toEqual([])
  })

  test('approvals of siblings queue, oldest first', async () => {
    const asks = [C, D].map((child, index) => [
      child.text('x'),
      child.partial(`c${index}`, 'shell'),
      child.finish('tool_calls'),
      child.confirm(`c${index}`, 'shell'),
    ])
    expect((await soFar(bothTransfers, asks)).asks).toMatchObject([
      { callId: 'c0', sessionId: 'C' },
      { callId: 'c1', sessionId: 'D' },
    ])
  })

  test.each([
    ['a URL', { mode: 'url', url: 'https://example.com' }, { kind: 'url', url: 'https://example.com' }],
    ['a sign-in that the server runs', { meta: { 'cagent/type': 'oauth_flow' } }, { kind: 'url', declineOnly: false }],
    [
      'a sign-in left to the client',
      { meta: { 'docker-agent/type': 'oauth_flow', auth_server: 'x' } },
      { kind: 'url', declineOnly: true },
    ],
    ['a question with no schema', { schema: null }, { kind: 'form', schema: undefined }],
  ])('%s', async (_, fields, ask) => {
    expect((await soFar(elicit(fields))).asks).toMatchObject([ask])
    expect((await soFar(elicit(fields), { type: 'elicitation_closed', elicitation_id: 'e' })).asks).toEqual([])
  })
})

test('cached input counts as input, and an unpriced model has no cost', async () => {
  const last = { input_tokens: 10, cached_input_tokens: 80, cached_write_tokens: 10, output_tokens: 5, Cost: 0 }
  expect(payloadsOf(await run(R.text('A'), R.finish('stop', last)))).toMatchObject([
    { usage: { input_tokens: 100, output_tokens: 5 }, cost: undefined },
  ])
})

test('runs that were joined into one file stay apart, also after a cut', async () => {
  const other = session('S', 'root')
  const exchanges = await run(
    R.text('cut'),
    other.open('Two'),
    other.says('B'),
    other.stopped(),
    other.open('Three'),
    other.says('C'),
  )
  expect(exchanges.map(outline)).toEqual(['=> interrupted "cut"', '=> final "B"', '=> final "C"'])
})
