import { render, screen } from '@testing-library/react'
import { expect, test } from 'vitest'
import { readAnsi } from '../../src/ui/tools/ansi'
import { CallDetail } from '../../src/ui/tools/call-detail'
import { priceOf } from '../../src/ui/usage/figures'

function show({ name = 'tool', kind, args, output = '', ...result }) {
  const call = {
    id: 'a',
    order: 0,
    name,
    kind,
    args: JSON.stringify(args),
    output: '',
    children: [],
    result: { at: 0, output, outcome: 'ok', ...result },
  }
  return render(<CallDetail call={call} live={false} />).container
}
const edits = [{ oldText: 'a - b\n', newText: 'a + b\n' }]
const failure = { output: 'Error executing command: exit status 3\nOutput: no', outcome: 'error', exitCode: 3 }

test.each([
  ['a failed command', { name: 'shell', args: { cmd: 'make' }, ...failure }, 'Output', /^no$/],
  ['a command, by kind', { kind: 'execute', args: { command: 'ls\u202e' } }, 'Command', 'ls‹U+202E›'],
  [
    'an argument that its view does not draw',
    { name: 'shell', args: { cmd: 'ls', cwd: '/etc' } },
    'Arguments',
    /^cwd\/etc$/,
  ],
  ['a command in an unknown shape', { kind: 'execute', args: { command: ['ls', '-l'] } }, 'Arguments', '1ls2-l'],
  ['an edit', { name: 'edit_file', args: { path: 'a.js', edits } }, 'Changes to a.js', /^- a - b\+ a \+ b$/],
  [
    'an edit of two files',
    { kind: 'edit', args: { paths: ['a', 'b'], edits: [...edits, { oldText: '', newText: 'new' }] } },
    'Changes to b',
    /^\+ new$/,
  ],
  ['a write', { name: 'write_file', args: { path: 'a', content: 'x\ny\n' } }, 'Changes to a', /^\+ x\+ y$/],
  ['a file', { kind: 'read', args: { file_path: 'a.txt' }, output: '<b>text</b>' }, 'Code', '<b>text</b>'],
  [
    'a failed read',
    { name: 'read_file', args: { path: 'a' }, output: 'not found', outcome: 'error' },
    'Output',
    /^not found$/,
  ],
  ['a search', { kind: 'search', args: { pattern: 'x' }, output: 'a:1:2: x\na:7:1: xy' }, 'Output', /^a1x7xy$/],
  ['a folder', { name: 'list_directory', args: {}, output: 'DIR  src\nFILE a\n' }, 'Output', /^src\/a$/],
  [
    'a page',
    { name: 'fetch', args: { urls: ['https://a.test'] }, output: 'Got it (Status: 200):\n\nHello' },
    'Output',
    /^Hello$/,
  ],
  ['a thought', { name: 'think', args: { thought: '**Hm**' } }, 'Thought', /^Hm$/],
  ['other JSON', { args: {}, output: '{"a":{"b":null}}' }, 'Output', /^abnull$/],
  [
    'a number that parsing would round',
    { args: {}, output: '{"id":12345678901234567891}' },
    'Output',
    '12345678901234567891',
  ],
])('%s', (_, call, name, text) => {
  show(call)
  expect(screen.getByRole('group', { name })).toHaveTextContent(text)
})

test.each([
  ['output', { name: 'shell', args: { cmd: 'yes' }, output: 'y\n'.repeat(500_000) }],
  ['file', { name: 'read_file', args: { path: 'a' }, output: 'y'.repeat(1_000_000) }],
  ['write', { name: 'write_file', args: { path: 'a', content: 'y'.repeat(1_000_000) } }],
])('a huge %s has a preview, its size and a download', (_, call) => {
  const { textContent } = show(call)
  expect(textContent.length).toBeLessThan(21_000)
  expect(textContent).toMatch(/Part of 1,000,00\d characters/)
  expect(screen.getByRole('button', { name: 'Download all' })).toBeVisible()
})

test('only an image type is shown as an image, and only a web address is a link', () => {
  const images = ['image/png', 'text/html'].map((mediaType) => ({ mediaType, data: 'AAAA' }))
  show({ kind: 'fetch', args: { url: 'javascript:void(0)' }, images })
  expect(screen.getByRole('img')).toHaveAttribute('src', 'data:image/png;base64,AAAA')
  expect(screen.queryByRole('link')).toBeNull()
})

test.each([
  ['\x1b[1;31mno\x1b[0m!', ['no|text-bad font-semibold', '!|']],
  ['\x1b[38;2;10;250;10mok', ['ok|text-accent']],
  ['\x1b[30mblack\x1b[97mwhite', ['black|', 'white|']],
  ['10%\r\x1b[2K100%\r\nend\0', ['100%\nend|']],
  ['\x1b]8;;https://a.test\x07link\x1b]8;;\x07\x1b[3', ['link|']],
])('terminal text %j', (source, runs) => {
  expect(readAnsi(source).map(({ text, className }) => `${text}|${className}`)).toEqual(runs)
})

test.each([
  [{ cost: 0, unpriced: 9 }, 'unpriced'],
  [{ cost: 0.5, unpriced: 9 }, 'at least $0.50'],
  [{ cost: 0.5, unpriced: 0 }, '$0.50'],
])('the price of %j', (spend, price) => {
  expect(priceOf(spend)).toBe(price)
})
