import { expect, test } from 'vitest'
import { csvCell } from '../../src/engine/audit/csv'
import { startEngine } from '../support/engine'
import { calls, failure, jsonl, record } from './records'

function over(...variants) {
  const audited = variants.map((rest, index) => record(index + 1, rest))
  const { client, engineFetch } = startEngine(() => Response.json([]), { audited })
  return {
    audited,
    insights: (query = '') => client.request('GET', `/audit/insights?${query}`),
    exported: async (path) =>
      Buffer.from(await (await engineFetch(`/api/v1/audit/export.${path}`)).arrayBuffer()).toString(),
  }
}
const numbers = ({ list }) => list.rows.map(({ exchangeId }) => Number(exchangeId.split(':')[1]))

test.each([
  [{}, 'answered'],
  [{ response: '' }, 'no_answer'],
  [{ stop_reason: 'tool_calls' }, 'no_answer'],
  [{ stop_reason: 'length' }, 'cut_off'],
  [{ stop_reason: 'refusal' }, 'refused'],
  [{ stop_reason: 'tool_rejected', response: '' }, 'rejected'],
  [failure('cancelled'), 'stopped'],
  [failure('disconnected'), 'failed'],
])('%j counts as %s', async (rest, ending) => {
  expect((await over(rest).insights()).totals.endings).toEqual({ [ending]: 1 })
})

test.each([
  [[undefined, undefined], { covered: 0 }],
  [[0, undefined], { sum: 0, covered: 1 }],
  [[0.5, null, '3', -1, 2], { sum: 2.5, covered: 2 }],
])('the amounts %j sum to %j', async (amounts, measure) => {
  const { totals } = await over(...amounts.map((cost) => ({ cost, usage: { input_tokens: cost } }))).insights()
  expect([totals.cost, totals.inputTokens, totals.outputTokens]).toEqual([measure, measure, { covered: 0 }])
})

test.each([
  ['UTC', '2026-03-10T23:59:59Z', '2026-03-10'],
  ['Asia/Kathmandu', '2026-03-10T18:14:59Z', '2026-03-10'],
  ['Asia/Kathmandu', '2026-03-10T18:15:00Z', '2026-03-11'],
  ['America/New_York', '2026-03-08T04:30:00Z', '2026-03-07'],
  ['America/New_York', '2026-03-09T04:30:00Z', '2026-03-09'],
  ['Europe/Paris', '2026-03-29T22:30:00Z', '2026-03-30'],
])('in %s, %s is on %s', async (zone, time, day) => {
  const { buckets } = await over({ time }).insights(`zone=${zone}&from=${day}&to=${day}`)
  expect(buckets).toMatchObject([{ start: day, exchanges: 1 }])
})

test.each([
  ['2026-03-08', 'day', '2026-03-08', 3],
  ['2026-01-01', 'week', '2025-12-29', 11],
  ['2024-01-31', 'month', '2024-01-01', 27],
  ['1970-01-01', 'year', '1970-01-01', 57],
])('from %s the buckets are each a %s, with no gaps', async (first, unit, start, length) => {
  const insights = await over({}, { time: `${first}T00:00:00Z` }).insights()
  expect([insights.unit, insights.buckets[0].start]).toEqual([unit, start])
  expect(insights.buckets.map(({ exchanges }) => exchanges)).toEqual([1, ...Array(length - 2).fill(0), 1])
})

test('durations give percentiles to three digits, and bands', async () => {
  const { durations } = await over(
    ...[999, 1000, 12_345, 60_000, 900_000, undefined].map((duration_ms) => ({ duration_ms })),
  ).insights()
  expect(durations).toMatchObject({ covered: 5, median: 12_300, p95: 900_000 })
  expect(durations.bands.map(({ exchanges }) => exchanges)).toEqual([1, 1, 1, 0, 1, 0, 1])
})

const MIXED = [
  calls('shell:error', 'read:ok', 'shell:ok'),
  { ...calls('shell:rejected', 'read:error'), agent: 'coder', stop_reason: 'length' },
  { backend: 'http://agent.test', time: '2026-03-01T12:00:00Z' },
]

test('tools are counted by call', async () => {
  expect((await over(...MIXED).insights()).tools).toEqual([
    { name: 'shell', calls: 3, error: 1, rejected: 1, asked: 0 },
    { name: 'read', calls: 2, error: 1, rejected: 0, asked: 0 },
  ])
})

test.each([
  ['', 3, [2, 1, 3]],
  ['backend=mock', 2, [2, 1]],
  ['agent=coder', 1, [2]],
  ['agent=nobody', 0, []],
  ['to=2026-03-09', 1, [3]],
  ['from=2026-03-02', 2, [2, 1]],
  ['ending=cut_off', 3, [2]],
  ['tool=shell', 3, [2, 1]],
  ['tool=shell&outcome=error', 3, [1]],
])('"%s" sums %i exchanges, and lists and exports %j', async (query, summed, listed) => {
  const { insights, exported, audited } = over(...MIXED)
  const result = await insights(query)
  expect([result.totals.exchanges, numbers(result), result.agents]).toEqual([summed, listed, ['coder', 'root']])
  expect(await exported(`jsonl?${query}`)).toBe(jsonl(...audited.filter((_, index) => listed.includes(index + 1))))
})

test.each([
  [1, 1, 1010, 25],
  [2, 2, 985, 25],
  [99, 41, 10, 10],
])('asking for page %i of 1,010 exchanges gives page %i', async (asked, page, first, length) => {
  const insights = await over(...Array(1010).fill({})).insights(`page=${asked}`)
  expect(insights.list).toMatchObject({ page, pages: 41, count: 1010 })
  expect(numbers(insights)).toEqual(Array.from({ length }, (_, index) => first - index))
})

test.each(['from=2026-02-30', 'to=soon', 'zone=Mars', 'page=0', 'ending=fine', 'outcome=bad'])(
  '%s is refused by name',
  async (query) => {
    await expect(over({}).insights(query)).rejects.toThrow(`The filter "${query.split('=')[0]}" should be`)
  },
)

test.each([
  ...[
    '=1+1',
    '+1',
    '-x',
    '@SUM(A1)',
    '  =A1',
    '\tx',
    '\rx',
    '＝1',
    '007',
    '1e5',
    '.5',
    '(5)',
    '$5',
    '1/2',
    '12:30',
    '2026-01-02',
    'MARCH1',
    'Sep 2',
    'true',
    '#N/A',
    "'a",
  ].map((text) => [text, `"'${text}"`]),
  ...['a,b', 'a\r\nb', 'é 漢', 'True enough', '# Title', 'Maybe', '0b1c2d3e-0000-4000-8000-000000000001:2'].map(
    (text) => [text, `"${text}"`],
  ),
  ['say "hi"', '"say ""hi"""'],
  [0, '0'],
  [false, 'false'],
  [undefined, ''],
])('the CSV cell for %j is %j', (value, cell) => {
  expect(csvCell(value)).toBe(cell)
})

test('a text too long for a cell is cut between characters, and says so', () => {
  expect(csvCell(`a${'😀'.repeat(20_000)}`)).toBe(`"a${'😀'.repeat(15_999)}… [cut: the JSON Lines export has it all]"`)
})

test('the CSV has a byte-order mark and a head, and leaves an unknown cost empty', async () => {
  const csv = await over({ cost: 0, prompt: '=A1' }, {}).exported('csv')
  const [head, ...rows] = csv.split('\r\n').map((line) => line.split(','))
  const column = (name) => rows.slice(0, -1).map((row) => row[head.indexOf(name)])
  expect([head[0], column('cost'), column('prompt')]).toEqual(['\uFEFFtime', ['0', ''], [`"'=A1"`, '"Prompt 2"']])
})

test('a partly priced exchange is in the sum, but does not count as known', async () => {
  const { insights, exported } = over(
    { cost: 1 },
    { cost: 2, cost_partial: true, ...calls('a:not_run', 'b:interrupted', 'c:unreported') },
  )
  const { totals, list } = await insights()
  expect([totals.cost, totals.partlyPriced, list.rows[0].isCostPartial]).toEqual([{ sum: 3, covered: 1 }, 1, true])
  expect(await exported('csv')).toMatch(/,"Done.",,,,,\r\n.*,"Done.","a","b","c",true,\r\n$/)
})
