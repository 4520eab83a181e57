import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { describeEnding } from '../../src/transcript/endings'
import { CAPTURES, gist } from '../support/captures'
import { outline, payloadsOf, read } from '../support/outline'

const NAMES = readdirSync(join(CAPTURES, 'acp'))
  .filter((name) => /^\d/.test(name))
  .sort()
const log = (number) => readFileSync(join(CAPTURES, 'acp', NAMES[number - 1]), 'utf8')
const stop = (response) => ({ event: 'Stop', reason: 'no_tool_calls', response })

const ENDINGS = [
  [2, stop(expect.stringMatching(/^The project has .*\| File \| Content \|.*needs doing\.$/s))],
  [3, stop('Understood, I did not write the file.')],
  [4, stop('The helper says: ship on Friday.')],
  [5, { event: 'StopFailure', reason: 'cancelled', response: 'one two three' }],
  [6, stop('')],
  [7, stop('This answer is cut o')],
  [8, stop('First answer.Second answer after the hook.')],
  [10, stop('Plain answer.')],
]

test.each(ENDINGS)("Kimi Code's log %i ends as it should", async (number, ending) => {
  const { exchanges, faults } = await read(log(number))
  expect(faults).toEqual([])
  expect(payloadsOf(exchanges).map(gist)).toEqual([ending])
})

test('the whole log gives each exchange once, though a load replays them', async () => {
  const { exchanges, faults } = await read(...NAMES.map((_, index) => log(index + 1)))
  expect(faults).toEqual([])
  expect(payloadsOf(exchanges).map(gist)).toEqual(ENDINGS.map(([, ending]) => ending))
  expect(outline(exchanges[0])).toMatch(
    /^"Let me read the notes." Read:ok "Now I will record that I saw it." Bash:ok =>/,
  )
  expect(outline(exchanges[1])).toContain('Bash:rejected')
  expect(describeEnding(exchanges[4], judge(exchanges[4]))).toMatchObject({
    title: 'No answer',
    detail: expect.stringContaining('when their model fails'),
  })
})

test('an approval has the arguments that were only streamed as content', async () => {
  const { ask } = (await read(log(2))).events.find(({ type }) => type === 'ask')
  expect(JSON.parse(ask.args)).toEqual({ command: 'echo seen > seen.txt && echo done', description: 'Write marker' })
})

test("a load alone gives the stored exchanges, without the agent's notes to its model", async () => {
  const { exchanges } = await read(log(9))
  expect(log(9)).toContain('<system-reminder>')
  expect(exchanges.map(({ prompt }) => prompt.text.split(' ')[0]).join('')).toBe(
    '[k-multi][k-reject][k-sub][k-slow][fail][cut][k-block][k-continue]',
  )
  expect(outline(exchanges[2])).toContain('Agent:ok => final "The helper says: ship on Friday."')
})

test('a log that is cut before its response is never a success', async () => {
  const lines = log(2).trim().split('\n')
  for (let count = 1; count < lines.length - 1; count++) {
    const { exchanges } = await read(lines.slice(0, count).join('\n'))
    expect(payloadsOf(exchanges).map(gist)).toMatchObject([{ event: 'StopFailure', reason: 'disconnected' }])
  }
})

test('a broken line is reported by its number, and the rest is read', async () => {
  const [first, ...rest] = log(10).split('\n')
  const { exchanges, faults } = await read([first, '{"dir":"agent->cl', '{"dir":"up","msg":{}}', ...rest].join('\n'))
  expect(faults.map(({ line }) => line)).toEqual([2, 3])
  expect(exchanges.map(outline)).toEqual(['=> final "Plain answer."'])
})
