import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { countKept } from '../../src/backends/acp/fork-point'
import { LogDecoder } from '../../src/backends/acp/log-decoder'
import { toArray } from '../../src/transcript/list'
import { parseArguments } from '../../src/ui/tools/arguments'
import { CAPTURES } from '../support/captures'
import { fold } from '../support/outline'

function read(name) {
  const decoder = new LogDecoder()
  const lines = readFileSync(join(CAPTURES, `acp/${name}-edit.jsonl`), 'utf8')
    .trim()
    .split('\n')
  const events = lines.flatMap((line) => decoder.push(JSON.parse(line))).map((event) => ({ at: 0, ...event }))
  return { events, exchange: fold(events)[0] }
}

test.each(['claude', 'opencode', 'qwen'])(
  '%s’s edit is one diff and one short path, when asked and when done',
  (name) => {
    const { events, exchange } = read(name)
    const [call] = toArray(exchange.changes)
    for (const args of [events.find(({ type }) => type === 'ask').ask.args, call.args]) {
      const { edits, ...rest } = parseArguments(args, '/project')
      expect([edits.length, Object.values(rest)]).toEqual([1, ['cart.js']])
    }
    expect(call.result.output).not.toContain('price')
    expect(events.filter(({ output }) => /```|Process Group/.test(output))).toEqual([])
  },
)

test('opencode’s todo list is the plan, and its command has an exit status', () => {
  const { events, exchange } = read('opencode')
  expect(exchange.plan).toEqual([{ text: 'Count the items', status: 'active' }])
  expect(events.findLast(({ type }) => type === 'result').exitCode).toBe(0)
})

test.each([
  ['/project/src/a.ts', 'src/a.ts'],
  ['/project', '.'],
  ['/project-two/a.ts', '/project-two/a.ts'],
  ['/project/../etc/hosts', '/project/../etc/hosts'],
  ['/project/~/a', '/project/~/a'],
])('the path %s is shown as %s', (path, shown) => {
  expect(parseArguments(JSON.stringify({ path, command: path }), '/project')).toEqual({ path: shown, command: path })
})

test.each([
  [['One'], 1],
  [['One', 'Again'], 2],
  [['One', '/status', 'Again', 'Again'], 3],
  [['One', 'Again', 'Again', 'Use [hidden] now'], 4],
])('a fork after %j keeps %i replayed exchanges', (earlier, kept) => {
  const exchanges = ['One', 'Again', 'Again', 'Use sk-123 now'].map((prompt) => ({ prompt }))
  expect(countKept(exchanges, earlier)).toBe(kept)
  expect(() => countKept(exchanges, ['Compacted away', ...earlier])).toThrow('no longer has every earlier prompt')
})
