import { fireEvent, render, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { Markdown } from '../../../src/ui/markdown/markdown'
import { parser } from '../../../src/ui/markdown/parse/parser'
import { deltaSizes, documents, prefixes } from './documents'

afterEach(() => vi.restoreAllMocks())

function show(text: string): HTMLElement {
  return render(<Markdown text={text} streaming={false} />).container
}

function stream(text: string, sizes: number[], each?: (container: HTMLElement) => void): HTMLElement {
  const { container, rerender } = render(<Markdown text="" streaming />)
  for (const prefix of prefixes(text, sizes)) {
    rerender(<Markdown text={prefix} streaming />)
    each?.(container)
  }
  rerender(<Markdown text={text} streaming={false} />)
  return container
}

const texts = (container: HTMLElement, selector: string): (string | null)[] =>
  [...container.querySelectorAll(selector)].map((element) => element.textContent)

test('dollars stay literal', () => {
  const container = stream('**$18 a seat**, or $190 a year. Set $HOME and $PATH.', [1], (shown) =>
    expect(shown.textContent).not.toContain('*'),
  )
  expect(container.textContent).toBe('$18 a seat, or $190 a year. Set $HOME and $PATH.')
  expect(texts(container, 'strong')).toEqual(['$18 a seat'])
})

test.each([
  ['**先备份：**再升级', '先备份：'],
  ['**「保存」**を押す', '「保存」'],
])('%s is bold', (text, bold) => {
  const container = stream(text, [1], (shown) => expect(shown.textContent).not.toContain('*'))
  expect(texts(container, 'strong')).toEqual([bold])
})

test('an image waits for a click on a placeholder that names its host', async () => {
  const text = `![inline](https://a.example/i?note=CANARY) ![reference][r] ![local](/api/x) ![data](data:image/png,x)
<img src="https://c.example/i?note=CANARY">

[r]: https://b.example/i?note=CANARY`
  const container = stream(text, [1], (shown) => expect(shown.querySelector('img, [src], [style]')).toBeNull())
  expect(container.querySelector('img')).toBeNull()
  expect(texts(container, 'button')).toEqual([
    'inline Load image from a.example',
    'reference Load image from b.example',
    `local Load image from ${location.host}`,
  ])
  await userEvent.click(screen.getByRole('button', { name: /b\.example/ }))
  expect(screen.getByRole('img')).toHaveAttribute('src', 'https://b.example/i?note=CANARY')
  expect(screen.getByRole('img')).toHaveAttribute('referrerpolicy', 'no-referrer')
  fireEvent.error(screen.getByRole('img'))
  expect(screen.getByRole('button', { name: /Could not load the image from b\.example/ })).toBeInTheDocument()
})

test('a click allows one address, not whichever takes its place', async () => {
  const { rerender } = render(<Markdown text="![a](https://a.example/1)" streaming={false} />)
  await userEvent.click(screen.getByRole('button'))
  rerender(<Markdown text="![a](https://a.example/2)" streaming={false} />)
  expect(screen.queryByRole('img')).toBeNull()
})

test('a link shows its host, and a script or a half address cannot be clicked', () => {
  const text = '[Project docs](https://a.example/?note=CANARY) [run](javascript:void(0)) https://b.exam'
  const { container } = render(<Markdown text={text} streaming />)
  expect(container.textContent).toBe('Project docs (a.example) run https://b.exam')
  expect(screen.getByRole('link')).toHaveAttribute('href', 'https://a.example/?note=CANARY')
  expect(screen.getByRole('link')).toHaveAttribute('target', '_blank')
  expect(screen.getByRole('link')).toHaveAttribute('rel', 'noopener noreferrer')
})

test.each([
  ['https://a.example/x.', ['https://a.example/x']],
  ['(www.a.example/x)', ['www.a.example/x']],
  ['[a.example](https://www.a.example/x)', ['a.example']],
  ['[a.example](https://a.example.b.example)', ['a.example (a.example.b.example)']],
  ['<https://a.example@b.example>', ['https://a.example@b.example (b.example)']],
  ['https://xn--bcher-kva.example/a%20b', ['https://xn--bcher-kva.example/a%20b']],
  ['[bücher.example](https://bücher.example)', ['bücher.example (xn--bcher-kva.example)']],
  ['[write](mailto:me@a.example)', ['write (me@a.example)']],
  ['[![badge](https://a.example/i)](https://b.example)', [' (b.example)']],
  ['README.md a.com me@a.example ftp://a.example //a.example', []],
  ['[a](/api/x) [b](#c) [d](//a.example) [e](file:///f) [g](data:text/html,h) [i](JaVa&#83;cript:j)', []],
])('the links in %s are %j', (text, links) => {
  expect(texts(show(text), 'a')).toEqual(links)
})

test('a definition reaches back to a link that is already settled, before the stream ends', () => {
  const { rerender } = render(<Markdown text={'See [docs].\n\nMore.\n\n'} streaming />)
  rerender(<Markdown text={'See [docs].\n\nMore.\n\n[docs]: https://a.example\n'} streaming />)
  expect(screen.getByRole('link')).toHaveAttribute('href', 'https://a.example/')
})

test('raw HTML is text, but for a break in a table cell', () => {
  const container = show('<script>a</script><br>\n\n| b |\n|-:|\n| c<br>d `<br>` |')
  expect(texts(container, 'p')).toEqual(['<script>a</script><br>'])
  expect(container.querySelector('td')?.innerHTML).toBe('c<br>d <code>&lt;br&gt;</code>')
  expect(container.querySelector('td')).toHaveAttribute('data-align', 'right')
})

test('a task list shows what is done', () => {
  expect(texts(show('- [x] a\n- [ ] b\n- [c] d'), 'li')).toEqual(['a', 'b', '[c] d'])
  expect(screen.getAllByRole<HTMLInputElement>('checkbox').map((box) => box.checked)).toEqual([true, false])
})

test('a long fence names its language and is copied whole', async () => {
  const user = userEvent.setup()
  const code = Array.from({ length: 700 }, (_, line) => `\tline ${line}`).join('\n')
  const container = stream(`\`\`\`ts title\n${code}\n\`\`\``, [997])
  expect(container.querySelector('pre')?.textContent).toBe(`${code}\n`)
  expect(screen.getByText('ts')).toBeInTheDocument()
  await user.click(screen.getByRole('button', { name: 'Copy code' }))
  expect(await navigator.clipboard.readText()).toBe(code)
})

test('any split of appends ends in the same DOM as one render', { timeout: 60_000 }, () => {
  const property = fc.property(documents, deltaSizes, (text, sizes) => {
    expect(stream(text, sizes).innerHTML).toBe(show(text).innerHTML)
  })
  fc.assert(property, { seed: 7, numRuns: 60 })
})

test('emphasis that reaches across the pieces of a long paragraph is whole in the end', () => {
  const words = `${'word '.repeat(1500)}end`
  expect(texts(stream(`**${words}** after`, [200]), 'strong')).toEqual([words])
})

test('the end of the stream keeps every node', () => {
  const text = '# A\n\n- b\n\n| c |\n|-|\n| [d] |\n\n[d]: https://a.example\n\n```\ne\n```\n\nf **g** h'
  const { container, rerender } = render(<Markdown text={text} streaming />)
  const observer = new MutationObserver(() => {})
  observer.observe(container, { subtree: true, childList: true, characterData: true, attributes: true })
  rerender(<Markdown text={text} streaming={false} />)
  expect(observer.takeRecords()).toEqual([])
})

test('a replaced text leaves nothing of the old one', () => {
  const { container, rerender } = render(<Markdown text={'[a]: https://a.example\n\n# old\n\n```\nb\n'} streaming />)
  rerender(<Markdown text="new [a] text" streaming />)
  expect(container.textContent).toBe('new [a] text')
})

function throwWhen(isBad) {
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const parseInline = parser.parseInline.bind(parser)
  vi.spyOn(parser, 'parseInline').mockImplementation((source, env) => {
    if (isBad(source)) throw new Error('planted')
    return parseInline(source, env)
  })
}

test('a block that throws shows as plain text beside the others', () => {
  throwWhen((source) => source.includes('bad'))
  const container = show('**good**\n\n- **bad**\n- **fine**')
  expect(texts(container, 'strong')).toEqual(['good', 'fine'])
  expect(texts(container, '.md-plain')).toEqual(['**bad**'])
})

test('a block that threw is drawn again once more of it arrives', () => {
  throwWhen((source) => source.endsWith('bad'))
  const { container, rerender } = render(<Markdown text="**a** bad" streaming />)
  expect(texts(container, '.md-plain')).toEqual(['**a** bad'])
  rerender(<Markdown text="**a** badge" streaming />)
  expect(texts(container, '.md-plain')).toEqual([])
  expect(texts(container, 'strong')).toEqual(['a'])
})

test.each([
  ['quotes', '> '.repeat(3000)],
  ['lists', '- '.repeat(3000)],
  ['emphasis', `${'*'.repeat(3000)}a${'*'.repeat(3000)}`],
  ['brackets', '['.repeat(5000)],
  ['images', `${'!['.repeat(500)}a${'](b)'.repeat(500)}`],
  ['open links', '[a]('.repeat(1500)],
  ['underscores', '_a_b '.repeat(1500)],
  ['backticks', 'a`b``'.repeat(1500)],
])('thousands of %s neither throw nor lose the text after them', { timeout: 30_000 }, (_name, text) => {
  const container = stream(`${text} end\n\nafter`, [500])
  expect(container.querySelector('.md-plain')).toBeNull()
  expect(container.textContent).toMatch(/endafter$/)
})
