import { startRig } from '../rig/rig.mjs'
import { scenarios } from '../rig/scenarios.mjs'
import { test as base, choose } from '../support/page'

const key = { type: 'object', properties: { key: { type: 'string', format: 'password' } } }
const SECRET = {
  name: 'secret',
  prompt: 'Sign in.',
  turns: { root: [{ calls: [['user_prompt', { message: 'Key?', schema: key }]] }, { text: 'Signed in.' }] },
}
const think = (input) => ({ input, calls: [['think', { thought: `Step ${input}` }]] })
const OWN = [
  SECRET,
  {
    name: 'ten-turns',
    prompt: 'Think hard.',
    turns: { root: [...Array.from({ length: 9 }, (_, turn) => think(5000 + turn)), { input: 5010, text: 'Thought.' }] },
  },
  {
    name: 'slow-child',
    prompt: 'Have it counted.',
    turns: {
      root: [
        { calls: [['transfer_task', { agent: 'researcher', task: 'Count.', expected_output: 'A number' }]] },
        { text: 'The researcher has counted one line.', pause: 100 },
        { text: 'Noted.' },
      ],
      researcher: [{ calls: [['shell', { cmd: 'wc -l notes.txt' }]] }, { text: 'One.' }],
    },
  },
  { name: 'slow', prompt: 'Go slowly.', turns: { root: [{ text: 'Slowly. '.repeat(200), pause: 200 }] } },
  {
    name: 'recall',
    config: 'jobs',
    prompt: 'Build it.',
    turns: {
      root: [
        { calls: [['run_background_job', { cmd: 'sleep 2', recall: true }]] },
        { text: 'Started.' },
        { calls: [['shell', { cmd: 'touch built' }]] },
        { calls: [['user_prompt', { message: 'Key?', schema: key }]] },
        { text: 'The build is done.' },
      ],
    },
  },
]

export const test = base.extend({
  rigFlags: [[], { option: true }],
  async rig({ rigFlags }, provide) {
    const rig = await startRig([...scenarios, ...OWN], rigFlags)
    await provide(rig)
    await rig.stop()
  },
  async begin({ app, page, rig, ui }, provide) {
    await provide(async (name) => {
      const { config = 'team', prompt } = [...scenarios, ...OWN].find((scenario) => scenario.name === name)
      await app.open(rig.url)
      await choose(page, 'Agent', config)
      await ui.send(prompt)
    })
  },
})
