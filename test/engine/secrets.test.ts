import { describe, expect, test } from 'vitest'
import { AGENT_URL, eventually, startEngine } from '../support/engine'
import { sse } from '../support/wire'

const PASSWORD_FORM = { type: 'object', properties: { password: { type: 'string' } } }
const form = { id: 'form', reason: 'input_required', message: 'Password?', responseSchema: PASSWORD_FORM }
const approval = { id: 'approval', reason: 'tool_call', toolCallId: 'c' }
const calls = (args) => [
  { type: 'TOOL_CALL_START', toolCallId: 'c', toolCallName: 'shell' },
  { type: 'TOOL_CALL_ARGS', toolCallId: 'c', delta: JSON.stringify(args) },
  { type: 'TOOL_CALL_END', toolCallId: 'c' },
]
const asks = (...interrupts) => ({ type: 'RUN_FINISHED', outcome: { type: 'interrupt', interrupts } })
const says = (delta) => [{ type: 'TEXT_MESSAGE_CHUNK', messageId: delta, delta }, { type: 'RUN_FINISHED' }]

/** An AG-UI server that plays these runs in order, for an engine that can be restarted. */
async function begin(...runs) {
  async function agent(request) {
    const { threadId, runId } = await request.json()
    const events = [{ type: 'RUN_STARTED' }, ...runs.shift().flat()]
    const body = sse(events.map((event) => (event.type.startsWith('RUN_') ? { ...event, threadId, runId } : event)))
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } })
  }
  const shared = { protocol: 'ag-ui', url: AGENT_URL, files: new Map(), audited: [] }
  const site = { app: startEngine(agent, shared), chat: undefined }
  site.chat = await site.app.start('Go.', {})
  const { id } = site.chat
  return Object.assign(site, {
    async restart() {
      await site.app.engine.close()
      site.app = startEngine(agent, shared)
      site.chat = site.app.open(id)
    },
    async typePassword(password) {
      const ask = await site.chat.asked()
      await site.chat.reply(ask, { decision: 'approve', content: { password } })
      return ask
    },
    lastRequest: () => site.app.sent('POST').at(-1).body,
    async allThatLeaves() {
      await eventually(() => expect(site.app.engine.liveRuns()).toBe(0))
      const exported = await (await site.app.client.file(`/conversations/${id}/log`)).text()
      return [exported, site.app.log(id), JSON.stringify(shared.audited)].join()
    },
  })
}

describe('a password typed into a form', () => {
  test('reaches the backend in the call that uses it, and is in no log, export or audit', async () => {
    const site = await begin([asks(form)], [calls({ password: 'hunter2!' }), asks(approval)], says('Done.'))
    const second = await site.chat.asked(await site.typePassword('hunter2!'))
    await site.restart()
    await site.chat.reply(second, { decision: 'approve' })
    await site.chat.ended()
    expect(site.lastRequest().messages.flatMap(({ toolCalls = [] }) => toolCalls)).toMatchObject([
      { function: { arguments: '{"password":"hunter2!"}' } },
    ])
    expect(await site.allThatLeaves()).not.toContain('hunter2')
  })

  test('is sent with the reply to a second ask, after a restart', async () => {
    const site = await begin([calls({}), asks(form, approval)], says('Done.'))
    const first = await site.typePassword('hunter2!')
    await site.restart()
    await site.chat.reply(await site.chat.asked(first), { decision: 'approve' })
    await site.chat.ended()
    expect(site.lastRequest().resume).toMatchObject([
      { interruptId: 'form', status: 'resolved', payload: { password: 'hunter2!' } },
      { interruptId: 'approval', status: 'resolved' },
    ])
  })

  test('is still masked when the backend repeats it after a restart', async () => {
    const site = await begin([asks(form)], says('Done.'), says('It was hunter2!'))
    await site.typePassword('hunter2!')
    await site.chat.ended()
    await site.restart()
    await site.chat.send('What was it?')
    await site.chat.ended(2)
    const text = await site.allThatLeaves()
    expect([text.includes('It was [hidden]'), text.includes('hunter2')]).toEqual([true, false])
  })

  test('is masked when only a branch of its optional field marks it', async () => {
    const properties = { key: { anyOf: [{ type: 'string', writeOnly: true }, { type: 'null' }] } }
    const site = await begin([asks({ ...form, responseSchema: { properties } })], says('It was hunter2!'))
    await site.chat.reply(await site.chat.asked(), { decision: 'approve', content: { key: 'hunter2!' } })
    await site.chat.ended()
    const text = await site.allThatLeaves()
    expect([text.includes('It was [hidden]'), text.includes('hunter2')]).toEqual([true, false])
  })

  test('that is a plain word leaves the approval readable', async () => {
    const site = await begin([asks(form)], [calls({ cmd: 'PGPASSWORD=postgres dropdb postgres' }), asks(approval)])
    const ask = await site.chat.asked(await site.typePassword('postgres'))
    expect(JSON.parse(ask.args).cmd).toBe('PGPASSWORD=[hidden] dropdb postgres')
  })
})
