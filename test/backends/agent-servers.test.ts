import { expect, test } from 'vitest'
import { capture, gist } from '../support/captures'
import { fold, outline, payloadsOf, read } from '../support/outline'
import { sse } from '../support/wire'

const EXPECTED = JSON.parse(capture('./expected-agent-servers.json')).map((it) => ({
  ...it,
  name: it.files.join(' + '),
}))

async function readAll(...texts) {
  const results = await Promise.all(texts.map((text) => read(text)))
  expect(results.flatMap(({ faults }) => faults)).toEqual([])
  return fold(results.flatMap(({ events }) => events))
}

const SAVED = {
  'as sent': (texts) => texts,
  'with CRLF': (texts) => texts.map((text) => text.replace(/\r?\n/g, '\r\n')),
  'with spaces after the names': (texts) => texts.map((text) => text.replace(/^event: [^\r\n]*/gm, '$&  ')),
  'in one file': (texts) => [texts.join('')],
}

test.each(EXPECTED)('$name', async ({ files, payloads }) => {
  for (const save of Object.values(SAVED))
    expect(payloadsOf(await readAll(...save(files.map(capture)))).map(gist)).toMatchObject(payloads)
})

test.each([
  [
    'langgraph/subagent',
    '"I will ask the researcher." researcher:ok["Researcher checking the weather." get_weather:ok "Research note: Paris is 18 C and sunny."]',
  ],
  ['langgraph/langgraph-router', '"inventory"'],
  ['langgraph/approval langgraph/approval.2', '"I need to delete old.log." delete_file:ok'],
  ['langgraph/rejection langgraph/rejection.2', '"I need to delete old.log." delete_file:rejected'],
  ['adk/approval adk/approval.2', '"I need to delete old.log." delete_file:ok'],
  ['adk/rejection adk/rejection.2', '"I need to delete old.log." delete_file:rejected'],
  ['adk/sequential', '"Draft: paris nice, go."'],
  ['a2a/tool', '"Let me check the weather." "Calling get_weather(Paris)..."'],
  ['a2a/adk-tool', '"Let me check the weather." get_weather:ok'],
  ['a2a/adk-approval a2a/adk-approval.2', '"I need to delete old.log." delete_file:ok'],
  ['responses/msaf-devui-tool', '"One moment, I will look at the stock." check_stock:ok'],
  ['sse/typed-tool', '"Let me check." get_weather:ok'],
])('the activity of %s holds each step once', async (names, activity) => {
  const exchanges = await readAll(...names.split(' ').map((name) => capture(`${name}.sse`)))
  expect(exchanges.map((it) => outline(it).split(' => ')[0])).toEqual([activity])
})

test.each(['langgraph/tool', 'adk/handoff', 'adk/sequential', 'a2a/tool', 'a2a/v03-tool'])(
  '%s is the same live and from history',
  async (name) => {
    const [live, stored] = await Promise.all(['sse', 'history.json'].map((type) => readAll(capture(`${name}.${type}`))))
    expect(stored.map(outline)).toEqual(live.map(outline))
  },
)

test.each([
  ['langgraph/tool', 'sunny in'],
  ['adk/tool', 'sunny in'],
  ['sse/token-json', 'friend'],
  ['sse/bare-text', 'frie'],
  ['a2a/tool', 'and sunny'],
  ['responses/plain', 'Hello'],
  ['anthropic/plain', 'Hello'],
])('%s is interrupted if it stops in the middle of a frame', async (name, words) => {
  const text = capture(`${name}.sse`)
  const { exchanges } = await read(text.slice(0, text.indexOf(words) + words.length))
  expect(payloadsOf(exchanges)).toMatchObject([{ error_type: 'disconnected' }])
})

test.each(['langgraph/plain', 'adk/plain'])(
  '%s is interrupted if it stops between two pieces of a message',
  async (name) => {
    const frames = capture(`${name}.sse`).split(/(?<=\n\r?\n)/)
    const { exchanges } = await read(frames.slice(0, frames.findIndex((it) => it.includes('Hello')) + 1).join(''))
    expect(exchanges.map(outline)).toEqual([expect.stringMatching(/^=> interrupted "Hello/)])
  },
)

const said = (author, text, branch?) => ({ author, branch, invocationId: 'i', content: { parts: [{ text }] } })

test.each([
  [[said('a', 'A', 'p.a'), said('b', 'B', 'p.b'), said('c', 'C', 'p.c')], '=> final "A\n\nB\n\nC"'],
  [[said('a', 'A', 'p.a'), said('b', 'B', 'p.b'), said('editor', 'C')], '"A\n\nB" => final "C"'],
  [[said('a', 'A', 'p.s'), said('b', 'B', 'p.s')], '"A" => final "B"'],
])("ADK's parallel agents share the answer unless another follows %#", async (events, expected) => {
  expect((await readAll(sse(events))).map(outline)).toEqual([expected])
})

const returned = (output, ...outputFor) => ({ author: 'w', invocationId: 'i', output, nodeInfo: { outputFor } })

test.each([
  [[returned('21', 'w@1/a@1'), returned('Twice is 42', 'w@1/b@1', 'w@1')], '=> final "Twice is 42"'],
  [[said('a', 'Draft'), returned('Clean', 'w@1/b@1', 'w@1')], '"Draft" => final "Clean"'],
  [[said('a', 'Same'), returned('Same', 'w@1/b@1', 'w@1')], '=> final "Same"'],
  [[said('a', 'Said'), returned('Passed on', 'w@1/b@1')], '=> final "Said"'],
])("an ADK workflow's answer is what its last node returns %#", async (events, expected) => {
  expect((await readAll(sse(events))).map(outline)).toEqual([expected])
})
