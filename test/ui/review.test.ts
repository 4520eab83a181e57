import fc from 'fast-check'
import { expect, test } from 'vitest'
import { promptOf } from '../../src/ui/review/comments'
import { invisibleChange, stretchesOf } from '../../src/ui/review/diff-rows'

test('the rows of a diff hold both files, each line under its own number, and fold no change', () => {
  const file = fc.array(fc.constantFrom('a', 'a', 'a', 'b', ''), { maxLength: 40, size: 'max' })
  fc.assert(
    fc.property(file, file, (before, after) => {
      const stretches = stretchesOf(...[before, after].map((lines) => lines.map((line) => `${line}\n`).join('')))
      const rows = stretches.flatMap((it) => it.rows)
      const numbered = (lines) => lines.map((text, index) => [index + 1, text])
      expect(rows.filter(({ sign }) => sign !== '+').map((row) => [row.oldLine, row.text])).toEqual(numbered(before))
      expect(rows.filter(({ sign }) => sign !== '-').map((row) => [row.line, row.text])).toEqual(numbered(after))
      expect(stretches.filter((it) => it.isFolded && it.rows.some(({ sign }) => sign !== ' '))).toEqual([])
    }),
    { seed: 1 },
  )
})

test.each([
  ['a\r\n', 'a\n', 'The line endings went from CRLF to LF.'],
  ['a\n', 'a', 'The newline at the end of the file was removed.'],
  ['a\r\n', 'b\r\n', undefined],
])('from %j to %j, the remark is %j', (before, after, remark) => {
  expect(invisibleChange(before, after)).toBe(remark)
})

test('comments become one prompt, in the order of their lines', () => {
  const comments = [
    { path: 'a.ts', line: 10, isOld: true, code: '  check()', text: 'Keep this.' },
    { path: 'a.ts', line: 2, isOld: false, code: '', text: 'Why the gap?\n' },
  ]
  expect(promptOf(comments)).toBe(
    'Please address these review comments.\n\na.ts:2\nWhy the gap?\n\na.ts:10 (a removed line)\n> check()\nKeep this.',
  )
})
