import type { Scenario } from '../scenario'
import { editFile, readFile, shell } from './calls'

const BEFORE = `  const share = Math.round(total / people)
  return Array.from({ length: people }, () => share)`

const AFTER = `  const share = Math.floor(total / people)
  const spare = total - share * people
  return Array.from({ length: people }, (_, i) =>
    i < spare ? share + 1 : share,
  )`

const source = (body: string): string => `export function split(total: number, people: number): number[] {
${body}
}`

const fileWith = (body: string): string => `/** Splits a total, in cents, between people. */\n${source(body)}\n`
/** The file that the scenario edits, before and after. */
export const SPLIT_FILE = { before: fileWith(BEFORE), after: fileWith(AFTER) }

const TEST = `import { expect, test } from 'vitest'
import { split } from '../src/split'

test('splits an even bill', () => {
  expect(split(9000, 3)).toEqual([3000, 3000, 3000])
})

test('gives one person the whole bill', () => {
  expect(split(1250, 1)).toEqual([1250])
})

test('shares add up to the total', () => {
  expect(split(10000, 3).reduce((a, b) => a + b)).toBe(10000)
})
`

const ANSWER = `Fixed: all 3 tests now pass. **\`split\` was losing cents to rounding.**

It rounded one share and gave that to everyone, so $100.00 between three people came to 3 × $33.33, a cent short. It now rounds down and hands out the spare cents one at a time:

\`\`\`ts
${source(AFTER)}
\`\`\`

- The shares always add up to the total, and differ by at most one cent.
- \`split(10000, 3)\` now gives \`[3334, 3333, 3333]\`.

The spare cents go to the first people in the list. If the same group splits bills often, you may want to rotate that order.`

export const bugFix: Scenario = {
  id: 'bug-fix',
  prompt: 'The bill-splitting test is failing. Find out why and fix it.',
  title: 'Fix the bill-splitting test',
  turns: [
    {
      reasoning:
        'The failure message will say more than the code alone, so I should run the suite before reading anything.',
      text: 'I’ll run the tests to see the failure.',
      calls: [
        shell(
          'npm test',
          [
            ' ✓ splits an even bill',
            ' ✓ gives one person the whole bill',
            ' × shares add up to the total',
            'AssertionError: expected 9999 to be 10000\n ❯ test/split.test.ts:13:51',
            'Tests  1 failed | 2 passed (3)',
          ],
          { ms: 1600, status: 1 },
        ),
      ],
    },
    {
      text: 'The shares come to one cent less than the bill. Let me read the code and its test.',
      calls: [readFile('src/split.ts', SPLIT_FILE.before), readFile('test/split.test.ts', TEST)],
    },
    {
      reasoning:
        '10000 / 3 rounds to 3333, and three of those make 9999. Rounding up would overshoot instead. No single share can work, so the remainder has to be spread over some of the people.',
      text: 'Everyone gets the same rounded share, so the remainder is dropped. I’ll hand it out instead.',
      calls: [editFile('src/split.ts', BEFORE, AFTER)],
    },
    {
      text: 'Now the tests again.',
      calls: [
        shell(
          'npm test',
          [
            ' ✓ splits an even bill',
            ' ✓ gives one person the whole bill',
            ' ✓ shares add up to the total',
            'Tests  3 passed (3)',
          ],
          { ms: 1400 },
        ),
      ],
    },
    { text: ANSWER },
  ],
}
