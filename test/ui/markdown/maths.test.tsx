import { render, screen, waitFor } from '@testing-library/react'
import { expect, test } from 'vitest'
import { Markdown } from '../../../src/ui/markdown/markdown'
import { closeOpenSyntax } from '../../../src/ui/markdown/parse/close-open-syntax'
import { inlineTokens } from '../../../src/ui/markdown/parse/inline-tokens'
import { createReader } from '../../../src/ui/markdown/parse/reader'

const formulas = (source) => inlineTokens(source).flatMap(({ type, content }) => (type === 'maths' ? content : []))

test.each([
  ['$x$ and $a_1 * b_2$', ['x', 'a_1 * b_2']],
  ['$2x + 1$, for $5 or $6', ['2x + 1']],
  ['on $[0, 1)$ with $x^*$', ['[0, 1)', 'x^*']],
  ['\\(n\\) and \\[a = b\\] and $$x + y$$', ['n', 'a = b', 'x + y']],
])('%s holds maths, also while it streams', (source, expected) => {
  expect(formulas(source)).toEqual(expected)
  expect(formulas(closeOpenSyntax(source))).toEqual(expected)
})

test.each([
  '**$18 a seat**, or $190 a year. Set $HOME and $PATH.',
  '$5-$10, $5/$6',
  '5$ or 10$',
  'From $20 to US$30',
  '$HOME/$USER:$PATH and "$a","$b"',
  'Rated $$ or $$$',
  '价格是$5，不是$6',
  '`$x$`, \\$y$ and \\[1\\]',
])('no beginning of %s is maths', (source) => {
  for (let end = 1; end <= source.length; end++) expect(formulas(closeOpenSyntax(source.slice(0, end)))).toEqual([])
})

test.each(['Sum:\n$$\na\n=\n- b\n$$\nDone.', '- \\[\n  a\n  + b \\]\n- c', '$$\nopen\n\nText.'])(
  '%j reads alike streamed and whole',
  (text) => {
    const read = createReader()
    for (let end = 1; end <= text.length; end++) read(text.slice(0, end), true)
    const whole = createReader()(text, false)
    expect(read(text, false)).toEqual(whole)
    expect(JSON.stringify(whole)).toContain('"info":"math"')
  },
)

test('a formula makes no link or image, and a broken one shows its source', async () => {
  const text = String.raw`$\href{https://example.com}{x} \includegraphics{https://example.com/a.png}$ and $\frac{1$`
  const { container } = render(<Markdown text={text} streaming={false} />)
  await waitFor(() => expect(container.querySelector('.katex')).not.toBeNull(), { timeout: 30_000 })
  expect(container.querySelector('a, img, [href], [src]')).toBeNull()
  expect(screen.getByTitle('This formula cannot be typeset')).toHaveTextContent('$\\frac{1$')
})
