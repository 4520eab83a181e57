import { render } from '@testing-library/react'
import { expect, test } from 'vitest'
import { Markdown } from '../../../src/ui/markdown/markdown'
import { prefixes } from './documents'

/** The markup without attributes, wrappers and code headers. */
function outline(text: string, streaming: boolean): string {
  const { container, unmount } = render(<Markdown text={text} streaming={streaming} />)
  const copy = container.cloneNode(true) as HTMLElement
  unmount()
  for (const extra of copy.querySelectorAll('.md-code-head, .md-place')) extra.remove()
  return copy.innerHTML.replace(/<(\w+) [^>]*>/g, '<$1>').replace(/<\/?(?:div|span|thead|tbody)>/g, '')
}

const TABLE = '<table><tr><th>a</th><th>b</th></tr>'

test.each([
  ['a *', '<p>a</p>'],
  ['a **', '<p>a</p>'],
  ['a **b', '<p>a <strong>b</strong></p>'],
  ['a **b ', '<p>a <strong>b</strong></p>'],
  ['a **b*', '<p>a <strong>b</strong></p>'],
  ['a **b\n', '<p>a <strong>b</strong></p>'],
  ['a **b\nc', '<p>a <strong>b\nc</strong></p>'],
  ['a **b *c', '<p>a <strong>b <em>c</em></strong></p>'],
  ['a **`', '<p>a</p>'],
  ['a **[', '<p>a</p>'],
  ['a _b', '<p>a <em>b</em></p>'],
  ['a ~', '<p>a</p>'],
  ['a ~~b~', '<p>a <s>b</s></p>'],
  ['a `', '<p>a</p>'],
  ['a `b *c', '<p>a <code>b *c</code></p>'],
  ['a ``b`', '<p>a <code>b</code></p>'],
  ['**a `b', '<p><strong>a <code>b</code></strong></p>'],
  ['a [b', '<p>a b</p>'],
  ['a [b]', '<p>a b</p>'],
  ['a [b](https://c.exa', '<p>a b</p>'],
  ['a [b](https://c.example/(d)', '<p>a b</p>'],
  ['a [b][c', '<p>a b</p>'],
  ['a [https://b.example](https://c', '<p>a https://b.example</p>'],
  ['a ![b', '<p>a</p>'],
  ['a ![b](https://c.exa', '<p>a</p>'],
  ['a https://b.exa', '<p>a https://b.exa</p>'],
  ['a www.b.exa', '<p>a www.b.exa</p>'],
  ['a <https://b.exa', '<p>a</p>'],
  ['a &am', '<p>a</p>'],
  ['a &#12', '<p>a</p>'],
  ['a \\', '<p>a</p>'],
  ['a \uD83D', '<p>a</p>'],
  ['#', ''],
  ['## ', ''],
  ['## a **b', '<h2>a <strong>b</strong></h2>'],
  ['a\n-', '<p>a</p>'],
  ['a\n==', '<p>a</p>'],
  ['a\n\n1', '<p>a</p>'],
  ['- [', ''],
  ['- [x]', ''],
  ['- a\n- [ ] ', '<ul><li><p>a</p></li></ul>'],
  ['> - **a', '<blockquote><ul><li><p><strong>a</strong></p></li></ul></blockquote>'],
  ['``', ''],
  ['```t', ''],
  ['```ts\na\n``', '<pre><code>a\n</code></pre>'],
  ['> ```\n> a\n> `', '<blockquote><pre><code>a\n</code></pre></blockquote>'],
  ['| a | b', ''],
  ['| a | b |\n', ''],
  ['c\n| a | b |\n|--|-', '<p>c</p>'],
  ['| a | b |\n|-|-|\n|', `${TABLE}</table>`],
  ['| a | b |\n|-|-|\n| **c', `${TABLE}<tr><td><strong>c</strong></td><td></td></tr></table>`],
  ['[a]: https://b.exa', ''],
])('half-written %j shows as %j', (text, shown) => {
  expect(outline(text, true)).toBe(shown)
})

test.each([
  ['snake_case and 2*3 and a * b', '<p>snake_case and 2*3 and a * b</p>'],
  ['items[0', '<p>items[0</p>'],
  ['a \\*', '<p>a *</p>'],
  ['a [b](https://c.example)', '<p>a <a>b</a></p>'],
  ['a https://b.example ', '<p>a <a>https://b.example</a></p>'],
  ['a **b\n\n', '<p>a **b</p>'],
  ['```\n# **a', '<pre><code># **a</code></pre>'],
])('%j is left as it is while streaming', (text, shown) => {
  expect(outline(text, true)).toBe(shown)
})

test.each([
  ['a **b', '<p>a **b</p>'],
  ['a [b](c', '<p>a [b](c</p>'],
  ['| a | b |', '<p>| a | b |</p>'],
  ['a\n-', '<h2>a</h2>'],
])('%j is read as it stands once the stream ends', (text, shown) => {
  expect(outline(text, false)).toBe(shown)
})

test('no syntax shows at any point of a well-formed answer', () => {
  const text = [
    '## A **plan**\n\nSome ***very*** _plain_ ~~old~~ `code`, **a [link](https://a.example/x_y "t")** &copy;.',
    '- [x] **one:** done\n- [ ] two\n  1. *three*\n\n> quoted **over\n> lines**\n\n---',
    '| a | b |\n|:--|--:|\n| `c` | **d** |\n\n```js\nlet a\n```\n\nEnd.\n',
  ].join('\n\n')
  const { container, rerender } = render(<Markdown text="" streaming />)
  for (const prefix of prefixes(text, [1])) {
    rerender(<Markdown text={prefix} streaming />)
    expect(container.textContent, prefix).not.toMatch(/[*_~`[\]|#&\\>-]/)
  }
  expect(container).toHaveTextContent('End.')
})
