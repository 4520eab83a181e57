import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { deltas, type Frame, mockOf, openSession, PROMPT, parseFrames } from './client'
import { RECORDED_CONFIGS, RECORDED_SCRIPTS, type RecordedScript } from './recorded-scripts'

const recording = (file: string) => readFileSync(new URL(`../captures/docker-agent/${file}`, import.meta.url), 'utf8')

/** Fields whose values must be equal. Of the others, only the names and types must. */
const EXACT = new Set(
  'type role agent_name name category finish_reason status outcome hook_event code switching from_agent to_agent current_agent loading implicit'.split(
    ' ',
  ),
)
/** Fields whose content is the tool's or the config's own. */
const OPAQUE = new Set(['meta', 'schema', 'available_agents'])

function shape(value: unknown, key = ''): unknown {
  if (EXACT.has(key)) return value
  if (OPAQUE.has(key)) return 'opaque'
  if (key === 'timestamp') return String(value).startsWith('0001') ? 'unstamped' : 'stamped'
  if (Array.isArray(value)) return value.map((item) => shape(item))
  if (typeof value !== 'object' || value === null) return typeof value
  const fields = Object.entries(value).sort(([a], [b]) => a.localeCompare(b))
  return Object.fromEntries(fields.map(([name, field]) => [name, shape(field, name)]))
}

/** One line for each event, with runs of like deltas collapsed, and sessions numbered as they appear. */
function outline(frames: Frame[]): string[] {
  const sessions = [...new Set(frames.map((frame) => frame.session_id))]
  return frames
    .map((frame) => {
      const reason = frame.type === 'stream_stopped' ? frame.reason : undefined
      return JSON.stringify([frame.type, sessions.indexOf(frame.session_id), reason, shape(frame)])
    })
    .filter((line, index, lines) => line !== lines[index - 1] || !/^\["(agent_choice|partial_tool_call)/.test(line))
}

async function play({ turns, config = 'team', replies = [] }: RecordedScript) {
  const session = await openSession(mockOf(turns, { configs: RECORDED_CONFIGS }))
  const verbs = [...replies]
  const frames = await (await session.run(PROMPT, config)).all(async ({ type }) => {
    if (type === 'elicitation_request') await session.call('POST', '/elicitation', { action: 'accept', content: {} })
    if (/confirmation|max_iterations/.test(type)) await session.resume(verbs.shift() ?? 'approve')
  })
  return { frames, history: await session.get() }
}

test.each(Object.entries(RECORDED_SCRIPTS))('%s has the events and history of its recording', async (name, script) => {
  const { frames, history } = await play(script)
  const recorded = parseFrames(recording(`${name}.sse`))
  const order = (lines: string[]) => (script.concurrent ? lines.toSorted() : lines)
  expect(order(outline(frames))).toEqual(order(outline(recorded)))
  expect(deltas(frames).join('')).toBe(deltas(recorded).join(''))
  expect(shape(history)).toEqual(shape(JSON.parse(recording(`${name}.history.json`))))
})

test('a cached answer has the events and the stored entry of its recording', async () => {
  const { frames, history } = await play({ config: 'bare', turns: [{ cached: true, text: 'Four.' }] })
  expect(outline(frames)).toEqual(outline(parseFrames(recording('cached-2.sse'))))
  expect(shape(history.messages)).toEqual(shape(JSON.parse(recording('cached.history.json')).messages.slice(2)))
  expect(history.messages[1].message.content).toBe('Four.')
})

test('reasoning has the fields of its recording, live and stored', async () => {
  const { frames, history } = await play({ turns: [{ reasoning: 'Hm.', text: 'Yes.' }] })
  const thought = (all: Frame[]) => shape(all.find((frame) => frame.type === 'agent_choice_reasoning'))
  expect(thought(frames)).toEqual(thought(parseFrames(recording('tools.sse'))))
  expect(history.messages[1].message.reasoning_content).toBe('Hm.')
})
