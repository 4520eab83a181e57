import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { never } from '../mock/client'
import { stillRunning } from '../support/acp'
import { eventually } from '../support/engine'
import { reportsOf, startHooked, webhook } from '../support/hooked'
import { logOf, said } from '../support/stored'

const EXAMPLE = `sh "${join(import.meta.dirname, '../../examples/tests-pass.sh')}"`
const ANSWERS = { 'Go.': [{ text: 'First.' }], 'Again.': [{ text: 'Second.' }] }
const DENY = '{"decision":"block","reason":"Again."}'
const stop = (command, rest = {}) => ({ event: 'Stop', command, ...rest })
const attentionOf = ({ id, chat }) => eventually(() => chat.getState().attention[id].label.toString())

describe('the example that runs the tests', () => {
  test('runs a command line whole, and its block at the limit is not announced or counted as an answer', async () => {
    const env = { TEST_COMMAND: 'echo linted && echo "1 failing" && false | cat' }
    const app = await startHooked([stop(EXAMPLE, { max_blocks: 0 })], ANSWERS, env)
    const chat = await app.start()
    expect(await attentionOf(chat)).toBe('Blocked')
    expect(await reportsOf(chat)).toMatchObject([
      { status: 'blocked', folder: app.project, text: expect.stringContaining('linted\n1 failing') },
    ])
    await app.restart()
    expect((await app.client.request('GET', '/audit/insights')).totals.endings).toEqual({ blocked: 1 })
  })

  test.each(['', '/no/such/folder'])('does not pass on a guess, for the folder %j', async (cwd) => {
    const hooks = [stop(EXAMPLE), stop(`${EXAMPLE} "$UPSHOT_CONFIG_DIR"`)]
    const app = await startHooked(hooks, ANSWERS, { TEST_COMMAND: 'true' })
    const chat = await app.start('Go.', cwd)
    expect(await reportsOf(chat, 2)).toMatchObject([
      { status: 'failed', folder: app.folder, stderr: expect.stringContaining('No test was run') },
      { status: 'passed' },
    ])
    expect(await attentionOf(chat)).toBe('Hook failed')
  })
})

describe('a folder that someone else named', () => {
  test.each([true, false])('in an import is used only once it is confirmed: %s', async (confirmsCwd) => {
    const app = await startHooked([stop('pwd >&2')], ANSWERS)
    const first = await app.start()
    await reportsOf(first)
    const header = { backend: app.agent.url, sessionId: first.id, agent: 'dev-team', cwd: app.project }
    const log = logOf('theirs', [said('Go.', 'First.')], header)
    const chat = app.open((await app.client.request('POST', '/imports', new Blob([log]))).id)
    await chat.send('Again.')
    expect(await reportsOf(chat, 1, 1)).toMatchObject([{ stderr: app.folder }])
    await app.client.request('PATCH', '/conversations/theirs', { confirmsCwd })
    await app.restart()
    await chat.send('Again.')
    expect(await reportsOf(app.open('theirs'), 1, 2)).toMatchObject([
      { stderr: confirmsCwd ? app.project : app.folder },
    ])
  })

  test("in another client's session waits for a word unless it is the person's own", async () => {
    const app = await startHooked([stop('true')], ANSWERS)
    for (const working_dir of [app.project, '/no/such/folder']) {
      const init = { method: 'POST', body: JSON.stringify({ title: working_dir, working_dir }) }
      const { id } = await (await fetch(`${app.agent.url}/api/sessions`, init)).json()
      await app.client.request('GET', `/conversations/${id}/entries`)
    }
    const listed = await app.client.request('GET', '/conversations')
    expect(listed.map(({ cwd, unconfirmedCwd }) => [cwd, unconfirmedCwd])).toEqual([
      [app.project, undefined],
      [undefined, '/no/such/folder'],
    ])
  })
})

test('two hooks with one default name each have their own blocks', async () => {
  const blocksOn = (answer) => stop(`grep -q '"response":"${answer}' && echo Again. >&2 && exit 2; exit 0`)
  const chat = await (await startHooked([blocksOn('First'), blocksOn('Second')], ANSWERS)).start()
  const last = await chat.until((it) => it?.hooks[1]?.unsent === 'limit' && it)
  expect([last.index, last.hooks.map(({ name }) => name)]).toEqual([2, ['grep', 'grep 2']])
})

test("skipping one hook leaves the others running, and another's block is sent", async () => {
  const { url } = await webhook(never)
  const slow = stop('while [ ! -e go ]; do sleep 0.02; done; echo Again. >&2; exit 2')
  const app = await startHooked([{ event: 'Stop', url }, slow], ANSWERS)
  const chat = await app.start()
  await chat.until((last) => last?.hooks.length === 2)
  await app.client.request('DELETE', `/conversations/${chat.id}/hooks/Stop-1?exchange=1`)
  await chat.until((last) => last.hooks[0].status === 'interrupted')
  writeFileSync(join(app.project, 'go'), '')
  expect((await chat.ended(2)).prompt).toEqual({ from: 'hook', text: 'Again.' })
})

describe("a hook's process", () => {
  test('keeps its block though the launcher is paused past the timeout', async () => {
    const waits = 'echo 1 >> "$OUT"; while [ ! -e go ]; do sleep 0.02; done; exit 2'
    const app = await startHooked([stop(waits, { timeout: 2, max_blocks: 0 })], ANSWERS)
    const chat = await app.start()
    await eventually(() => expect(app.received()).toEqual([1]))
    app.signal('SIGSTOP')
    writeFileSync(join(app.project, 'go'), '')
    await sleep(2200)
    app.signal('SIGCONT')
    expect(await reportsOf(chat)).toMatchObject([{ status: 'blocked' }])
  })

  test('can clean up at its timeout', async () => {
    const app = await startHooked([stop('sh check.sh; true', { timeout: 1 })], ANSWERS)
    const script = 'trap "sleep 0.2; touch cleaned; exit 0" TERM; sleep 60 & wait'
    writeFileSync(join(app.project, 'check.sh'), script)
    expect(await reportsOf(await app.start())).toMatchObject([{ status: 'failed' }])
    expect(existsSync(join(app.project, 'cleaned'))).toBe(true)
  })

  test('ends after kill -9 of the launcher', async () => {
    const app = await startHooked([stop('read -r _; sleep 600 & echo $! >> "$OUT"; echo $$ >> "$OUT"; wait')], ANSWERS)
    await app.start()
    await eventually(() => expect(app.received()).toHaveLength(2))
    app.signal('SIGKILL')
    await eventually(() => expect(stillRunning(app.received())).toEqual([]))
  })
})

describe('a webhook', () => {
  const leftOpen = (text) => () =>
    new Response(new ReadableStream({ start: (stream) => stream.enqueue(new TextEncoder().encode(text)) }))

  test.each([
    ['ok', 600, 'passed'],
    ['{"ok":true}', 600, 'passed'],
    [DENY, 600, 'blocked'],
    [' ', 1, 'passed'],
    [DENY.slice(0, 12), 1, 'failed'],
  ])('that leaves the body %j open is heard, with a timeout of %i s, as %s', async (text, timeout, status) => {
    const { url, posts } = await webhook(leftOpen(text))
    const chat = await (await startHooked([{ event: 'Stop', url, timeout, max_blocks: 0 }], ANSWERS)).start()
    expect([await reportsOf(chat), posts.length]).toMatchObject([[{ status }], 1])
  })

  test('that promises a verdict and sends none in time has failed', async () => {
    const { url } = await webhook(
      () => new Response(leftOpen(' ')().body, { headers: { 'content-type': 'application/json' } }),
    )
    const chat = await (await startHooked([{ event: 'Stop', url, timeout: 1 }], ANSWERS)).start()
    expect(await reportsOf(chat)).toMatchObject([{ status: 'failed' }])
  })

  test('is not tried again before the date in its Retry-After', async () => {
    let date
    const busy = () => {
      date = new Date(Date.now() + 2000).toUTCString()
      return new Response('', { status: 429, headers: { 'retry-after': date } })
    }
    const { url, posts } = await webhook(busy, () => new Response('ok'))
    const chat = await (await startHooked([{ event: 'Stop', url }], ANSWERS)).start()
    expect(await reportsOf(chat)).toMatchObject([{ status: 'passed' }])
    // A timer can fire a millisecond early.
    expect(posts[1].at).toBeGreaterThan(Date.parse(date) - 10)
  })
})
