import { startRig } from '../rig/rig.mjs'
import { scenarios } from '../rig/scenarios.mjs'
import { test as base } from '../support/page'

const key = { type: 'object', properties: { key: { type: 'string', format: 'password' } } }
const SECRET = {
  name: 'secret',
  prompt: 'Sign in.',
  turns: { root: [{ calls: [['user_prompt', { message: 'Key?', schema: key }]] }, { text: 'Signed in.' }] },
}

export const test = base.extend({
  rigFlags: [[], { option: true }],
  async rig({ rigFlags }, provide) {
    const rig = await startRig([...scenarios, SECRET], rigFlags)
    await provide(rig)
    await rig.stop()
  },
  async begin({ app, page, rig, ui }, provide) {
    await provide(async (name) => {
      const { config = 'team', prompt } = [...scenarios, SECRET].find((scenario) => scenario.name === name)
      await app.open(rig.url)
      await page.getByRole('combobox', { name: 'Agent' }).selectOption(config)
      await ui.send(prompt)
    })
  },
})
