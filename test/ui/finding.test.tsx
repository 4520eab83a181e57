import { act, render, screen, waitFor, within } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { describe, expect, test } from 'vitest'
import { ChatProvider, createChat } from '../../src/chat/chat'
import { logPath } from '../../src/engine/storage/paths'
import { EMPTY_TRANSCRIPT } from '../../src/transcript/model'
import { reduceAll } from '../../src/transcript/reduce'
import { App } from '../../src/ui/app'
import { runCommand, useRunnable } from '../../src/ui/commands/registry'
import { documentOf } from '../../src/ui/export/document'
import { toHtml } from '../../src/ui/export/to-html'
import { toMarkdown } from '../../src/ui/export/to-markdown'
import { groupsOf, patternOf } from '../../src/ui/find/matches'
import { parser } from '../../src/ui/markdown/parse/parser'
import { mockOf } from '../mock/client'
import { startEngine } from '../support/engine'
import { logOf, logsOf, said } from '../support/stored'

const transcriptOf = (...exchanges) => reduceAll(EMPTY_TRANSCRIPT, exchanges.flat())
const many = (count) => Array.from({ length: count }, (_, at) => said(`Question ${at + 1}`, `Answer ${at + 1}`))
const mounted = () => document.querySelectorAll('article').length

function open(path, files) {
  history.replaceState(null, '', path)
  render(
    <ChatProvider chat={createChat(startEngine(mockOf([]).fetch, { files }).engineFetch)}>
      <App />
    </ChatProvider>,
  )
  return userEvent.setup()
}

async function run(id) {
  await waitFor(() => expect(useRunnable.getState()[id]).toBeDefined())
  act(() => runCommand(id))
}

describe('find', () => {
  const transcript = transcriptOf(
    said('Why (a+b)?', 'The **read** timeout, see [docs](https://hidden.test).\nCafé, café.', {
      thought: 'Perhaps a timeout.',
      args: { cmd: 'echo "hi"' },
      output: '\x1b[31mtime\x1b[0mout',
    }),
  )
  test.each([
    ['timeout', ['Reasoning 1', 'shell 1', 'Answer 1']],
    ['the read  timeout', ['Answer 1']],
    ['docs. CAFE', ['Answer 1']],
    ['cafe', ['Answer 2']],
    ['(a+b)?', ['Prompt 1']],
    ['echo "hi"', ['shell 1']],
    ['hidden.test', []],
    ['**', []],
  ])('%j is in %j', (query, places) => {
    expect(groupsOf(transcript, patternOf(query)).map(({ passage, count }) => `${passage.label} ${count}`)).toEqual(
      places,
    )
  })

  test.each(['München', 'first second'])('%j is found in an output that the page decodes from JSON', (query) => {
    const decoded = transcriptOf(said('Where?', 'There.', { output: '{"a":"M\\u00fcnchen","b":"first\\nsecond"}' }))
    expect(groupsOf(decoded, patternOf(query))).toMatchObject([{ count: 1, passage: { label: 'shell' } }])
  })

  test('opens the call that holds a match, closes it on moving on, and quotes what a view cuts', async () => {
    const huge = `${'x'.repeat(400_000)} a buried needle ${'y'.repeat(400_000)}`
    const exchanges = [said('One', 'Done', { output: 'a needle here' }), said('Two', 'Done', { output: huge })]
    const user = open('/c/a', logsOf({ a: [...exchanges, ...many(40), said('Last', 'The needle')] }))
    await run('find')
    await user.type(await screen.findByRole('textbox', { name: 'Find' }), 'needle')
    const bar = screen.getByRole('search')
    await within(bar).findByText('3 of 3')
    await user.keyboard('{Enter}')
    await screen.findByText('a needle here')
    await user.keyboard('{Enter}')
    await waitFor(() => expect(bar).toHaveTextContent(/2 of 3.*not shown.*a buried needle/))
    expect(screen.queryByText('a needle here')).toBeNull()
    await user.keyboard('{Escape}')
    expect(screen.getByRole('group', { name: 'Exchange 2 of 43' })).toHaveFocus()
  })
})

test('a search result opens its conversation at the match', async () => {
  const user = open('/', logsOf({ a: [said('Look', 'Done', { output: 'one walrus' }), ...many(40)], b: many(1) }))
  await user.click(screen.getByRole('button', { name: 'Search' }))
  await user.type(await screen.findByRole('combobox', { name: 'Search' }), 'walrus')
  await user.click(await screen.findByRole('option', { name: /Activity.*one walrus/ }))
  expect(await screen.findByRole('textbox', { name: 'Find' })).toHaveValue('walrus')
  await within(await screen.findByRole('group', { name: 'Exchange 1 of 41' })).findByText('one walrus')
  expect(location.search).toBe('?exchange=1')
})

test('of 200 exchanges few are mounted, and the outline, the keys and a link reach any', async () => {
  const user = open('/c/a?exchange=70', logsOf({ a: many(200) }))
  await screen.findByText('Answer 70')
  expect(mounted()).toBeLessThan(20)
  await run('outline')
  await user.click(await screen.findByPlaceholderText(/^Go to a prompt/))
  await user.paste('question 123')
  await user.keyboard('{Enter}jjk')
  expect(screen.getByRole('group', { name: 'Exchange 124 of 200' })).toHaveFocus()
  await user.keyboard('l')
  expect(await navigator.clipboard.readText()).toBe(`${location.origin}/c/a?exchange=124`)
  expect(mounted()).toBeLessThan(20)
})

test('printing, or a reader who asks, gets every exchange', async () => {
  const user = open('/c/a', logsOf({ a: many(30) }))
  await screen.findByRole('button', { name: 'Keep all 30 exchanges on the page' })
  act(() => void dispatchEvent(new Event('beforeprint')))
  expect(mounted()).toBe(30)
  act(() => void dispatchEvent(new Event('afterprint')))
  expect(mounted()).toBeLessThan(20)
  await user.click(screen.getByRole('button', { name: /^Keep all/ }))
  expect(mounted()).toBe(30)
})

test('the sidebar mounts a page of 2,000, with the pinned first and the unread marked', async () => {
  const extra = {
    0: { pinned: true },
    1: { unread: { kind: 'done', key: 'a' } },
    2: { unread: { kind: 'failed', key: 'b' } },
  }
  open(
    '/',
    new Map(
      Array.from({ length: 2000 }, (_, at) => [
        logPath(`c${at}`),
        logOf(`c${at}`, [], { updatedAt: at, ...extra[at] }),
      ]),
    ),
  )
  await screen.findByRole('link', { name: /^c1\s?Unread answer$/ })
  await screen.findByRole('link', { name: /^c2\s?Failed$/ })
  const rows = screen.getAllByRole('link', { name: /^c\d/ })
  expect([rows.length, rows[0].title, rows[1].title]).toEqual([63, 'c0', 'c1999'])
})

test('a conversation is pinned, deleted and brought back', async () => {
  const user = open('/c/a', logsOf({ a: many(1) }))
  await run('pin')
  await screen.findByRole('heading', { name: 'Pinned' })
  await run('unpin')
  await screen.findByRole('heading', { name: 'Earlier' })
  await run('delete')
  await waitFor(() => expect([screen.queryByRole('link', { name: /^a/ }), location.pathname]).toEqual([null, '/']))
  await user.click(await screen.findByRole('button', { name: 'Undo' }))
  await screen.findByText('Answer 1')
  await screen.findByRole('link', { name: /^a/ })
  expect(screen.getByRole('textbox', { name: 'Message' })).toHaveFocus()
})

describe('export', () => {
  const transcript = transcriptOf(
    said('# Not a *heading* <b>', 'Cut:\n```js\nlet a', { thought: 'Hmm.', output: '```\n# inside' }),
    said('Next', '**Bold**'),
  )
  test.each([
    ['answers', ['let a\n']],
    ['everything', ['{}\n', '```\n# inside\n', 'let a\n']],
  ])('as Markdown, %s keeps prompts and output as text, and closes a cut fence', (scope, fences) => {
    const markdown = toMarkdown('Title', documentOf(transcript, scope))
    const tokens = parser.parse(markdown, {})
    expect(tokens.filter(({ type }) => type === 'fence').map(({ content }) => content)).toEqual(fences)
    expect(parser.render(markdown)).toMatch(/# Not a \*heading\* &lt;b&gt;.*<strong>Bold<\/strong>/s)
    expect(markdown.includes('Hmm.')).toBe(scope === 'everything')
  })

  test.each([
    ['![a](http://a.test/x) and ![b][r]\n\n[r]: /y', 'Image: [a](http://a.test/x) and Image: [b][r]\n\n[r]: /y'],
    ['<img src="http://a.test"> <https://a.test> `<b>![`', '\\<img src="http://a.test"> <https://a.test> `<b>![`'],
    ['<br>\n\n```\n![a](x) <b>\n```', '\\<br>\n\n```\n![a](x) <b>\n```'],
    ['`a\nb` ![a](x) `c`', '`a\nb` Image: [a](x) `c`'],
  ])('as Markdown, %j loads nothing in another viewer', (answer, written) => {
    expect(toMarkdown('Title', documentOf(transcriptOf(said('Go', answer)), 'everything'))).toContain(written)
  })

  test('as Markdown, each answer keeps its own sources and footnotes', () => {
    const answer = (host) =>
      `[1], [a][1], [Doc][], [1](https://own.test), x[^1][^2] and \`v[1]\`\n\n    w[1]\n\n[1]: https://${host}/1\n[doc]: https://${host}/doc\n\n[^1]: One\n[^2]: Two`
    const exchanges = documentOf(transcriptOf(said('Go', answer('a.test')), said('Go', answer('b.test'))), 'answers')
    const page = new DOMParser().parseFromString(parser.render(toMarkdown('Title', exchanges)), 'text/html')
    const linksTo = (host) => [
      `1 https://${host}/1`,
      `a https://${host}/1`,
      `Doc https://${host}/doc`,
      '1 https://own.test',
    ]
    expect([...page.querySelectorAll('a')].map((it) => `${it.textContent} ${it.getAttribute('href')}`)).toEqual([
      ...linksTo('a.test'),
      ...linksTo('b.test'),
    ])
    expect([...page.querySelectorAll('code')].map((it) => it.textContent.trim())).toEqual([
      'v[1]',
      'w[1]',
      'v[1]',
      'w[1]',
    ])
    expect(toMarkdown('Title', exchanges)).toMatch(/x\[\^1-use-2\]\[\^2-use-2\].*\n\[\^1-use-2\]: One/s)
  })

  test('the plan is in both formats, with each step’s text as it was written', () => {
    const entries = [
      { text: 'Read __init__.py', status: 'done' },
      { text: 'Mend <Cart>', status: 'pending' },
    ]
    const events = said('Go', 'Done.')
    events.splice(2, 0, { at: events[0].at, type: 'plan', entries })
    const exchanges = documentOf(transcriptOf(events), 'everything')
    expect(toMarkdown('Title', exchanges)).toContain('> - [x] Read \\_\\_init\\_\\_.py\n> - [ ] Mend \\<Cart>')
    const steps = new DOMParser().parseFromString(toHtml('Title', exchanges), 'text/html').querySelectorAll('li')
    expect([...steps].map((it) => [it.textContent.trim(), it.querySelector('input').checked])).toEqual([
      ['Read __init__.py', true],
      ['Mend <Cart>', false],
    ])
  })

  const pageOf = (answer) =>
    new DOMParser().parseFromString(
      toHtml('Title', documentOf(transcriptOf(said('Go', answer)), 'answers')),
      'text/html',
    )

  test('a web page shows the link definitions that no link uses', () => {
    const page = pageOf('See [it] and `argv[1]`.\n\n[it]: https://a.test\n[1]: https://b.test\n\n> [ERROR]: timeout')
    expect([...page.querySelectorAll('p:not(.prompt)')].map((it) => it.textContent)).toEqual([
      'See it (a.test) and argv[1].',
      '[1]: https://b.test',
      '[ERROR]: timeout',
    ])
  })

  test('each block of a web page runs in its own direction', () => {
    const page = pageOf('Hello.\n\nDocker هو أداة لتشغيل التطبيقات\n\n1. פתחו את הקובץ\n\n| الاسم |\n|---|\n\nBye.')
    const blocks = [...page.querySelectorAll('article > :not(.prompt)')]
    expect(blocks.map((it) => it.getAttribute('dir'))).toEqual(['auto', 'rtl', 'rtl', 'rtl', 'auto'])
  })

  test('a web page holds nothing that loads or runs', () => {
    const url = 'http://127.0.0.1/?note=CANARY'
    const text = `![a](${url}) ![b][r] <img src="${url}"> ![c](/api/v1/feed) [x](javascript:void(0)) [Docs](${url})\n\n[r]: ${url}`
    const exchanges = documentOf(transcriptOf(said(text, text, { thought: text, output: text })), 'everything')
    const html = toHtml('</title><script>', exchanges)
    const page = new DOMParser().parseFromString(html, 'text/html')
    expect(page.querySelectorAll('[src], img, script, link, iframe, object')).toHaveLength(0)
    expect(html).not.toMatch(/url\(|@import/)
    expect(new Set([...page.querySelectorAll('a')].map((it) => `${it.rel} ${it.href}`))).toEqual(
      new Set([`noopener noreferrer ${url}`]),
    )
    expect(page.body).toHaveTextContent('Docs (127.0.0.1)')
  })
})
