import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { setImmediate as settle } from 'node:timers/promises'
import { serve } from '@hono/node-server'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { Call, Turn } from '../../src/mock/scenario'
import { gate } from '../support/gate'
import { contents, deltas, mockOf, never, ofType, openSession, PROMPT } from './client'

const transfer = (...turns: Turn[]): Call => ({ name: 'transfer_task', args: {}, child: { agent: 'coder', turns } })

test('sends pieces as given, and waits at a gate', async () => {
  const { hold: wait, open } = gate()
  const session = await openSession(mockOf([{ text: ['A piece longer than any delta', wait, ', then more.'] }]))
  const run = await session.run()
  await settle()
  expect(contents(await session.history())).toEqual([PROMPT, 'A piece longer than any delta'])
  open()
  expect(deltas(await run.all())).toEqual(['A piece longer than any delta', ', then more.'])
})

test('never cuts a character in two', async () => {
  const text = `a${'🎉'.repeat(30)}`
  const pieces = deltas(await (await (await openSession(mockOf([{ text }]))).run()).all())
  expect(pieces.join('')).toBe(text)
  expect(pieces.filter((piece) => /\p{Surrogate}/u.test(String(piece)))).toEqual([])
})

test('sends string arguments as they are', async () => {
  const session = await openSession(mockOf([{ calls: [{ name: 'shell', args: '{"cmd":"l' }] }]))
  expect(await (await session.run()).until('tool_call')).toMatchObject({
    tool_call: { function: { arguments: '{"cmd":"l' } },
  })
})

test.each(['cancelling the body', 'aborting the request'])('%s kills the run, and keeps partial text', async (how) => {
  const { hold: wait, open } = gate()
  const session = await openSession(mockOf([{ text: ['Half', wait, ' and the rest.'] }]))
  const abort = new AbortController()
  const run = await session.run(PROMPT, 'dev-team', { signal: abort.signal })
  await run.until('agent_choice')
  if (how === 'cancelling the body') await run.cancel()
  else abort.abort()
  open()
  await settle()
  expect(await session.get('/status')).toMatchObject({ streaming: false })
  expect((await session.history()).at(-1)?.message).toEqual({ role: 'assistant', content: 'Half' })
})

test('the body of an aborted request fails, as it does over a network', async () => {
  const abort = new AbortController()
  const run = await (await openSession(mockOf([{ hold: never }]))).run(PROMPT, 'dev-team', { signal: abort.signal })
  abort.abort()
  await expect(run.all()).rejects.toMatchObject({ name: 'AbortError' })
})

test('over HTTP, a run dies quietly with its connection', async () => {
  const logged = vi.spyOn(console, 'error')
  const mock = mockOf([{ text: 'Half', hold: never }])
  const session = await openSession(mock)
  const server = serve({ fetch: mock.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false })
  onTestFinished(() => {
    server.close()
    logged.mockRestore()
  })
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  const abort = new AbortController()
  const response = await fetch(`http://127.0.0.1:${port}/api/sessions/${session.id}/agent/dev-team`, {
    method: 'POST',
    body: JSON.stringify({ messages: [{ content: PROMPT }] }),
    signal: abort.signal,
  })
  expect(response.headers.get('content-type')).toBe('text/event-stream')
  expect(await session.get('/status')).toMatchObject({ streaming: true })
  abort.abort()
  await expect.poll(() => session.get('/status'), { timeout: 4000 }).toMatchObject({ streaming: false })
  expect(logged).not.toHaveBeenCalled()
})

test('an aborted child is lost, and its call keeps no result', async () => {
  const child = transfer({ text: 'Done with one.' }, { text: 'Starting two', hold: never })
  const session = await openSession(mockOf([{ text: 'Delegating.', calls: [child] }]))
  const run = await session.run()
  await settle()
  await run.cancel()
  await settle()
  expect(contents(await session.history())).toEqual([PROMPT, 'Delegating.'])
})

test('deleting a session ends its run', async () => {
  const session = await openSession(mockOf([{ text: 'Half', hold: never }]))
  const run = await session.run()
  await run.until('agent_choice')
  await session.call('DELETE')
  expect((await run.all()).at(-1)?.type).toBe('agent_choice')
})

test('a drop ends the body with no finish, even inside a child', async () => {
  const session = await openSession(mockOf([{ calls: [transfer({ text: 'Half', drop: true })] }, { text: 'More.' }]))
  expect((await (await session.run()).all()).at(-1)).toMatchObject({ type: 'agent_choice', content: 'Half' })
  expect(await session.get('/status')).toMatchObject({ streaming: false })
})

test('a failure is streamed with no time, and is not stored', async () => {
  const session = await openSession(mockOf([{ text: 'Half', fail: { message: 'Too many', code: 'rate_limited' } }]))
  expect((await (await session.run()).all()).slice(-2)).toMatchObject([
    { type: 'error', error: 'Too many', code: 'rate_limited', timestamp: '0001-01-01T00:00:00Z' },
    { type: 'stream_stopped', reason: 'error' },
  ])
  expect(contents(await session.history())).toEqual([PROMPT, 'Half'])
})

test('calls that a refusal announced never run', async () => {
  const session = await openSession(mockOf([{ text: 'No.', calls: [{ name: 'shell', args: {} }], finish: 'refusal' }]))
  const frames = await (await session.run()).all()
  expect(ofType(frames, 'partial_tool_call')).not.toEqual([])
  expect(ofType(frames, 'tool_call')).toEqual([])
})

test('the calls of one turn run concurrently', async () => {
  const { hold: wait, open } = gate()
  const calls = [
    { name: 'shell', args: {}, result: 'slow', hold: wait },
    { name: 'shell', args: {}, result: 'quick' },
  ]
  const run = await (await openSession(mockOf([{ calls }]))).run()
  expect(await run.until('tool_call_response')).toMatchObject({ response: 'quick' })
  open()
  expect(await run.until('tool_call_response')).toMatchObject({ response: 'slow' })
})

test('a background child is unseen, is denied approval, and outlives the run', async () => {
  const { hold: wait, open } = gate()
  const child = transfer({ calls: [{ name: 'shell', args: {}, approval: true }], hold: wait }, { text: 'Late.' })
  const session = await openSession(
    mockOf([{ calls: [{ ...child, name: 'run_background_agent' }] }, { text: 'On it.' }]),
  )
  expect(deltas(await (await session.run()).all())).toEqual(['On it.'])
  open()
  await settle()
  expect(contents(await session.history()).slice(3)).toEqual([
    'On it.',
    'Please proceed.',
    '',
    expect.stringContaining('non-interactive'),
    'Late.',
  ])
})

test('an untitled session gets its title during the run', async () => {
  const scenarios = [{ id: 'a', prompt: PROMPT, title: 'Named', turns: [{ text: 'Hello.' }] }]
  const session = await openSession(mockOf([], { scenarios }), {})
  const run = await session.run()
  await run.until('stream_started')
  expect(await run.until('session_title')).toMatchObject({ title: 'Named' })
  expect(await session.get()).toMatchObject({ title: 'Named' })
})

test('given a clock and ids, a run is the same every time, and speed scales its length', async () => {
  async function play(speed: number) {
    let now = 0
    let ids = 0
    const clock = { now: () => now, sleep: async (ms: number) => void (now += ms) }
    const turns = [{ calls: [transfer({ text: 'One.' }), transfer({ text: 'Two.' })] }, { text: 'Done.' }]
    const session = await openSession(mockOf(turns, { speed, clock, newId: () => `id${ids++}` }))
    return { body: await (await session.post()).text(), history: await session.get(), now }
  }
  const lifelike = await play(1)
  expect(await play(1)).toEqual(lifelike)
  expect(lifelike.now).toBeGreaterThan(0)
  expect((await play(2)).now).toBe(lifelike.now / 2)
  expect((await play(Infinity)).now).toBe(0)
})
