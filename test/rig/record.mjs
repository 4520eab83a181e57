// Records each scenario's run stream and stored history from a real docker-agent.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { startRig } from './rig.mjs'
import { scenarios } from './scenarios.mjs'

const [folder, ...only] = process.argv.slice(2)
const unknown = only.find((name) => !scenarios.some((scenario) => scenario.name === name))
if (!folder || unknown) {
  console.error(unknown ? `There is no scenario named ${unknown}.` : 'usage: node record.mjs FOLDER [NAME...]')
  process.exit(2)
}
mkdirSync(folder, { recursive: true })
const rig = await startRig(scenarios)

const post = (path, body, signal) =>
  fetch(`${rig.url}/api${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
    signal,
  })
const userMessage = (content) => ({ messages: [{ role: 'user', content }] })

/** Drops the server's own prose and schemas, and the scratch folder's name. Everything else is as sent. */
function scrub(json) {
  const cut = (text) => (text.length > 32 ? `${text.slice(0, 32)}…` : text)
  return JSON.stringify(JSON.parse(json.replaceAll(rig.home, '')), (_, value) => {
    if (value?.name && 'parameters' in value) return { ...value, description: '…', parameters: {}, outputSchema: {} }
    if (value?.role === 'system') return { ...value, content: '…' }
    if (value?.implicit) return { ...value, message: { ...value.message, content: cut(value.message.content) } }
    return typeof value === 'string' && value.length > 240 && value.startsWith('The agent ') ? cut(value) : value
  })
}

async function run(scenario, session, prompt) {
  const abort = new AbortController()
  const response = await post(`${session}/agent/${scenario.config ?? 'team'}`, userMessage(prompt), abort.signal)
  if (!response.ok) throw new Error(`${scenario.name}: ${response.status} ${await response.text()}`)
  const replies = [...(scenario.replies ?? [])]
  let recording = ''
  let pending = ''
  let deltas = 0
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    const frames = (pending + chunk).split('\n\n')
    pending = frames.pop()
    for (const frame of frames) {
      const json = frame.slice('data: '.length)
      const event = JSON.parse(json)
      recording += `data: ${scrub(json)}\n\n`
      if (event.type === 'tool_call_confirmation' || event.type === 'max_iterations_reached') {
        const reply = replies.shift() ?? 'reject'
        // A resume that arrives before the server waits for it is lost.
        await sleep(50)
        await post(`${session}/resume`, typeof reply === 'string' ? { confirmation: reply } : reply)
      }
      if (event.type === 'elicitation_request')
        await post(`${session}/elicitation`, { ...scenario.form, elicitation_id: event.elicitation_id })
      if (event.type !== 'agent_choice') continue
      if (++deltas === 1 && scenario.during)
        await post(`${session}/${scenario.during[0]}`, userMessage(scenario.during[1]))
      if (deltas === scenario.abortAfter) {
        abort.abort()
        return recording
      }
    }
  }
  return recording
}

try {
  for (const scenario of scenarios.filter(({ name }) => only.length === 0 || only.includes(name))) {
    rig.reset()
    const created = await post('/sessions', scenario.untitled ? {} : { title: scenario.prompt })
    const session = `/sessions/${(await created.json()).id}`
    const prompts = [scenario.prompt, ...(scenario.laterPrompts ?? [])]
    for (const [index, prompt] of prompts.entries()) {
      const suffix = prompts.length > 1 ? `-${index + 1}` : ''
      writeFileSync(join(folder, `${scenario.name}${suffix}.sse`), await run(scenario, session, prompt))
      // The body ends a moment before the session is free and its history is saved.
      await sleep(150)
    }
    const history = await fetch(`${rig.url}/api${session}`)
    writeFileSync(join(folder, `${scenario.name}.history.json`), `${scrub(await history.text())}\n`)
    console.log(scenario.name)
  }
} finally {
  await rig.stop()
}
