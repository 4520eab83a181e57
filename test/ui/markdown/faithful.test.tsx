import { render } from '@testing-library/react'
import { expect, test } from 'vitest'
import { Markdown } from '../../../src/ui/markdown/markdown'
import { prefixes } from './documents'

/** Streams the text a character at a time, and checks that it ends as it is drawn whole. */
function draw(text) {
  const { container, rerender } = render(<Markdown text="" streaming />)
  for (const prefix of prefixes(text, [1])) rerender(<Markdown text={prefix} streaming />)
  rerender(<Markdown text={text} streaming={false} />)
  expect(container.textContent).toBe(render(<Markdown text={text} streaming={false} />).container.textContent)
  return container
}

const texts = (container, selector) => [...container.querySelectorAll(selector)].map((it) => it.textContent)

test.each([
  String.raw`I wrote X:\demo\.cache\_old\notes.txt and the share \\box\pub, and edited pkg/__init__.py.`,
  String.raw`See C:\.config, %APPDATA%\app\[old] and ..\src\*.ts`,
  String.raw`Open %TEMP%\_old, ~\.ssh, .\.env and "C:\Program Files\My App\.config\_a"`,
  String.raw`In C:\Users\me\My Documents\(old)\#1, D:\New folder\_a and C:\Program Files (x86)\[b]`,
  'Both src/**/*.ts and lib/**/*.js, then a/__tests__/b and _drafts/_x_.md',
  'Call __init__ when __name__ is set, with __author__, __init_subclass__ and __FILE__.',
  '2*3*4 is 24, a*b*c too, and 2**3**2 is 512.',
  'Then handlers[0](event) runs, and [^a-z] matches.',
  '[1]: https://archive.example/bridge',
])('%s is shown as it was written', (text) => {
  expect(draw(text).textContent).toBe(text)
})

test.each([
  [String.raw`C:\\Users\\me and a\_b \*c\*`, String.raw`C:\Users\me and a_b *c*`],
  [String.raw`C:\dir has a\_b, as has C:\c. My\_d`, String.raw`C:\dir has a_b, as has C:\c. My_d`],
  ['Read `argv[1]`.\n\n[1]: https://a.example', 'Read argv[1].[1]: https://a.example'],
  [String.raw`**C:\dir\**, __Bold__, **a**/**b** and _src/a_`, String.raw`C:\dir\, Bold, a/b and src/a`],
  [
    'See [the guide](second edition).\n\n[the guide]: https://example.com',
    'See the guide (example.com)(second edition).',
  ],
])('%s keeps its syntax', (text, shown) => {
  expect(draw(text).textContent).toBe(shown)
})

test.each([
  ['| a | `ls | wc -l` | c |', ['a', 'ls | wc -l', 'c']],
  ['| a | `x \\| y` | b \\| c |', ['a', 'x | y', 'b | c']],
  ['| a | b | c | d |', ['a', 'b', 'c | d']],
  ['| ` | tick | ` |', ['`', 'tick', '`']],
  ['| $5 | $6 | c |', ['$5', '$6', 'c']],
  ['| a |', ['a', '', '']],
])('the row %s loses no cell', (row, cells) => {
  const container = draw(`| \`a|b\` | B | C |\n|---|---|---|\n${row}\n`)
  expect([texts(container, 'th'), texts(container, 'td')]).toEqual([['a|b', 'B', 'C'], cells])
})

test('footnotes are marked, and each is drawn where it was written', () => {
  const container = draw('Old[^1], cheap[^b].\n\n[^1]: https://a.example/x\n[^b]: Ledger.pdf\n')
  expect(texts(container, 'p')).toEqual(['Old1, cheapb.', '1 https://a.example/x', 'b Ledger.pdf'])
  expect(texts(container, 'sup')).toEqual(['1', 'b', '1', 'b'])
})

test.each([
  ['Docker هو أداة لتشغيل التطبيقات', 'rtl'],
  ['- `npm run build now` פתחו את', 'rtl'],
  ['سلام is how one says hello', 'ltr'],
])('%s runs %s', (text, direction) => {
  expect(draw(text).querySelector('.md > *')).toHaveAttribute('dir', direction)
})
