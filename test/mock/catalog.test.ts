import { afterEach, expect, test, vi } from 'vitest'
import { CONFIGS } from '../../src/mock/configs'
import { createMockAgent, type MockAgentOptions } from '../../src/mock/docker-agent/server'
import { SCENARIOS, SUGGESTIONS } from '../../src/mock/scenarios/catalog'
import { ofType, openSession } from './client'

afterEach(() => vi.useRealTimers())

type Play = MockAgentOptions & { config?: string; agree?: boolean; content?: object }

async function play(prompt: string, { config, agree = true, content, ...options }: Play = {}) {
  const session = await openSession(createMockAgent({ speed: Infinity, ...options }))
  const frames = await (await session.run(prompt, config)).all(async ({ type }) => {
    if (type === 'tool_call_confirmation') await session.resume(agree ? 'approve' : 'reject')
    if (type === 'elicitation_request') {
      await session.call('POST', '/elicitation', { action: agree ? 'accept' : 'decline', content })
    }
  })
  return { frames, reply: String((await session.history()).at(-1)?.message.content) }
}

const promptOf = (id: string) => SCENARIOS.find((scenario) => scenario.id === id)?.prompt ?? ''

test.each(SUGGESTIONS)('$title plays on every config', async ({ prompt }) => {
  for (const { id } of CONFIGS) {
    const { frames } = await play(prompt, { config: id })
    expect(ofType(frames, 'tool_call')).not.toEqual([])
    expect(frames.at(-1)?.type).toBe('stream_stopped')
  }
})

test.each(SUGGESTIONS)('$title takes 8 to 20 seconds', async ({ prompt }) => {
  vi.useFakeTimers({ now: 0, toFake: ['setTimeout', 'clearTimeout', 'Date'] })
  vi.setTimerTickMode('nextTimerAsync')
  const { frames } = await play(prompt, { speed: 1 })
  const seconds = Date.parse(String(frames.at(-1)?.timestamp)) / 1000
  expect(seconds).toBeGreaterThanOrEqual(8)
  expect(seconds).toBeLessThanOrEqual(20)
})

test('the approval claims a deletion only when it was approved', async () => {
  expect((await play(promptOf('approval'))).reply).toMatch(/^I deleted/)
  expect((await play(promptOf('approval'), { agree: false })).reply).toMatch(/^I did not delete/)
})

test('the release notes follow the form', async () => {
  const notes = async (content: object) => (await play(promptOf('form'), { content })).reply
  expect(await notes({ version: '2.0.0', headline: 'Big news', internal: true })).toMatch(
    /## 2\.0\.0\n\nBig news.*### Internal/s,
  )
  expect(await notes({ version: '1.5.0' })).not.toContain('### Internal')
  expect((await play(promptOf('form'), { agree: false })).reply).toMatch(/^I have not written/)
})

test('a prompt matches whatever its case, spacing and closing mark', async () => {
  const typed = `  ${promptOf('bug-fix').toUpperCase().replace(' ', '\n ').slice(0, -1)} `
  expect((await play(typed)).reply).toMatch(/^Fixed/)
})

test('between equal prompts, the config decides', async () => {
  const scenarios = [
    { id: 'a', prompt: 'Who?', config: 'assistant', turns: [{ text: 'Alone.' }] },
    { id: 'b', prompt: 'Who?', turns: [{ text: 'Together.' }] },
  ]
  expect((await play('Who?', { scenarios, config: 'assistant' })).reply).toBe('Alone.')
  expect((await play('Who?', { scenarios, config: 'dev-team' })).reply).toBe('Together.')
})

test('any other prompt is told that the agent is scripted, what it knows and how to connect a real one', async () => {
  const { reply } = await play('What is the weather like?')
  for (const part of ['scripted', 'upshot http://127.0.0.1:8080', ...SCENARIOS.map(({ prompt }) => prompt)]) {
    expect(reply).toContain(part)
  }
})
