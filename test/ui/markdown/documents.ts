import fc from 'fast-check'

const margin = fc.constantFrom(
  '',
  '',
  '',
  '',
  '> ',
  '>',
  '- ',
  '* ',
  '1. ',
  '12) ',
  ' ',
  '  ',
  '   ',
  '    ',
  '\t',
  '-\t',
)
const FRAGMENTS = [
  ['', '', '', 'text', 'two words', 'break  ', 'slash\\', '# Title', '#', '---', '===', '-', '***', '2.'],
  ['```', '```ts', '````', '~~~', '``` a|b', '| a | b |', '|---|:-:|', 'a | b', '--|--', '| 1 |', ':-'],
  ['**bold', 'end**', '*a* _b_ ~~c~~', '`code', 'span`', '[ ] task', '[x] done', '&amp; <b>', '先：**备**😀'],
  ['[link](https://a.example)', '![alt](/a.png)', 'https://b.example/x', 'see [ref]', 'www.c.example'],
]
const content = fc.constantFrom(...FRAGMENTS.flat())
const definition = fc.constantFrom('[ref]: https://d.example', '[ref]:', '"a title', 'ends"', '[ref', ']: /x')
const line = fc
  .tuple(
    fc.array(margin, { maxLength: 3 }),
    fc.oneof({ weight: 40, arbitrary: content }, { weight: 1, arbitrary: definition }),
    fc.constantFrom('\n', '\n', '\n', '\n', '\n', '\n\n', '\r\n', '\r'),
  )
  .map(([margins, text, end]) => margins.join('') + text + end)

/** Short documents that are dense with syntax, sound and unsound. */
export const documents = fc
  .tuple(fc.array(line, { maxLength: 14, size: 'max' }), content)
  .map(([lines, last]) => lines.join('') + last)

/** Documents with a run of repeats long enough to be cut into pieces and chunks. */
export const longDocuments = fc
  .tuple(
    documents,
    fc.oneof(
      line,
      content,
      content.map((text) => `${text} `),
    ),
    fc.integer({ min: 40, max: 400 }),
    documents,
  )
  .map(([before, unit, times, after]) => before + unit.repeat(times) + after)

export const deltaSizes = fc.array(fc.integer({ min: 1, max: 24 }), { minLength: 1, maxLength: 8 })

/** The growing text after each delta, with the sizes used in rotation. */
export function prefixes(text: string, sizes: number[]): string[] {
  const all: string[] = []
  for (let end = 0; end < text.length; ) {
    end += sizes[all.length % sizes.length] ?? 1
    all.push(text.slice(0, end))
  }
  return all
}
