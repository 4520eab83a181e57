import { describe, expect, onTestFinished, test } from 'vitest'
import { AGENT_URL, startEngine } from '../support/engine'
import { outline } from '../support/outline'
import { agUiServer } from './ag-ui-server'
import { aiSdkServer } from './ai-sdk-server'
import { CHILD_ANSWER, NARRATION, recap } from './script'

describe.each([
  // An AG-UI result has no error flag.
  { protocol: 'ag-ui', createServer: agUiServer, failed: 'ok' },
  { protocol: 'ai-sdk', createServer: aiSdkServer, failed: 'error' },
])('on the official $protocol packages', ({ protocol, createServer, failed }) => {
  async function start(prompt) {
    const server = createServer()
    onTestFinished(() => expect([server.faults, server.deleted]).toEqual([[], []]))
    return startEngine(server.fetch, { protocol, url: AGENT_URL + server.path }).start(prompt, {})
  }
  async function followUp(chat) {
    await chat.send('What now?')
    return outline(await chat.ended(2))
  }
  const work = (call) => `"${NARRATION}" ${call} =>`
  const answersSecond = expect.stringContaining('=> final "Prompts: 2.')

  test('Reject reaches the model, which goes on', async () => {
    const chat = await start('Delete old.log.')
    await chat.reply(await chat.asked(), { decision: 'reject', reason: 'I need it.' })
    expect(outline(await chat.ended())).toBe(`${work('delete_file:rejected')} final "${recap(1, ['denied'])}"`)
    expect(await followUp(chat)).toEqual(answersSecond)
  })

  test('the denial of Reject and stop travels with the next prompt', async () => {
    const chat = await start('Delete old.log.')
    await chat.reply(await chat.asked(), { decision: 'reject', stop: true })
    expect(outline(await chat.ended())).toBe(`${work('delete_file:rejected')} tool_rejected`)
    expect(await followUp(chat)).toBe(`=> final "${recap(2, ['denied'])}"`)
    await chat.send('And then?')
    expect(outline(await chat.ended(3))).toContain('=> final "Prompts: 3.')
  })

  test.each([
    ['while a call runs', 'Wait for the build.', 'wait:open'],
    ['in the middle of the arguments', 'Write the report.', 'delete_file:open'],
    ['at an ask', 'Delete old.log.', 'delete_file:open'],
  ])('Stop %s leaves a history that the server takes', async (_, prompt, call) => {
    const chat = await start(prompt)
    if (prompt.startsWith('Delete')) await chat.asked()
    await chat.until((last) => last && outline(last).includes(call))
    await chat.stop()
    expect((await chat.ended()).end.kind).toBe('cancelled')
    expect(await followUp(chat)).toEqual(answersSecond)
  })

  test('a tool fails, and the model still answers', async () => {
    const chat = await start('Check the disk.')
    expect(outline(await chat.ended())).toContain(`${work(`check_disk:${failed}`)} final "Prompts: 1.`)
    expect(await followUp(chat)).toEqual(answersSecond)
  })

  test('a sub-agent nests under its call, and is not the answer', async () => {
    const chat = await start('Ask the researcher.')
    expect(outline(await chat.ended())).toContain(`${work(`researcher:ok["${CHILD_ANSWER}"]`)} final "Prompts: 1.`)
    expect(await followUp(chat)).toEqual(answersSecond)
  })
})

test('an AG-UI server that has forgotten its interrupt refuses the reply, and the conversation can still go on', async () => {
  let server = agUiServer()
  const app = startEngine((request) => server.fetch(request), { protocol: 'ag-ui', url: AGENT_URL + server.path })
  const chat = await app.start('Delete old.log.', {})
  const ask = await chat.asked()
  server = agUiServer()
  await chat.reply(ask, { decision: 'approve' })
  expect((await chat.ended()).end).toMatchObject({ kind: 'failed', code: 'http_422' })
  await chat.send('What now?')
  expect([outline(await chat.ended(2)), server.deleted]).toEqual([`=> final "${recap(2, ['text'])}"`, []])
})
