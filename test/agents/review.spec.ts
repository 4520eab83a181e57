// A day's loop on each coding agent: pick a project, ask for a change, review it, comment, revert and fork.
import { join } from 'node:path'
import { expect as baseExpect, test } from '@playwright/test'
import { chooseFolder, partsOf } from '../support/page'
import { git, makeRepository } from '../support/repository'
import { loadAgents } from './catalog.mjs'
import { QUESTIONS } from './scenarios.mjs'
import { startAgent } from './start-agent'

const expect = baseExpect.configure({ timeout: 40_000 })
const chosen = process.env.UPSHOT_AGENTS?.split(',').filter(Boolean) ?? []
const agents = (await loadAgents()).filter(
  ({ calls, name }) => calls?.edit && (chosen.length === 0 || chosen.includes(name)),
)

/** The ways to press a control. The keyboard has to reach it with Tab, or with the arrows among the lines of a diff. */
const WAYS = {
  mouse: { press: (control) => control.click({ timeout: 10_000 }) },
  keyboard: {
    async press(control) {
      const { keyboard } = control.page()
      await expect(control).toBeVisible()
      const isMember = await control.evaluate((it) => it.tabIndex < 0 || it.type === 'radio')
      if (isMember) await control.focus()
      for (let tabs = 0; tabs < 80 && !(await control.evaluate((it) => it.matches(':focus'))); tabs++)
        await keyboard.press('Tab')
      await expect(control).toBeFocused({ timeout: 1000 })
      await keyboard.press(isMember ? 'Space' : 'Enter')
    },
  },
  phone: {
    options: { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
    press: (control) => control.tap({ timeout: 10_000 }),
  },
}

async function approveUntil(ui, press, isThere) {
  await expect(async () => {
    if (await ui.button('Approve').isVisible()) await press(ui.button('Approve'))
    await isThere({ timeout: 500 })
  }).toPass({ timeout: 60_000, intervals: [100] })
}

function testReview(agent, way, press) {
  test(`review on ${agent.name}, by ${way}`, async ({ page }) => {
    const cleanUps = []
    try {
      const { model, project, launcherFor } = await startAgent(agent, (step) => cleanUps.unshift(step))
      const [ui, shop] = [partsOf(page), join(project, 'shop')]
      async function answered(text) {
        await approveUntil(ui, press, (soon) => expect(ui.final.last()).toHaveText(text, soon))
        await ui.idle()
      }
      makeRepository(shop, { 'cart.js': 'export function total() {\n  return price\n}\n', 'old.log': 'old\n' })
      await page.goto((await launcherFor()).address)
      await chooseFolder(page, shop)
      // Qwen Code announces its commands late.
      await ui.message.fill('/init')
      if (agent.traits?.hasLateCommands) await expect(page.getByRole('option', { name: '/init' }).first()).toBeVisible()

      const { ask, plan, open, edit, remove } = agent.calls
      const calls = [ask, plan, open, edit, remove]
        .filter(Boolean)
        .map((call) => (typeof call === 'function' ? call(shop) : call))
      model.load('Fix the total', [...calls.map((call) => ({ calls: [call] })), { text: 'Fixed.' }])
      await ui.message.fill('Fix the total in @cart.js please.')
      await press(ui.button('Send'))
      if (ask) {
        for (const { options } of QUESTIONS) await press(ui.ask.getByRole('radio', { name: options[1].label }))
        await press(ui.button('Submit'))
      }
      await answered('Fixed.')
      const changed = page.getByRole('group', { name: 'Changed files' })
      await expect(changed.getByRole('listitem')).toHaveText([/cart.js\s+\+1 −1/, /old.log deleted/])
      await expect(changed).toContainText('No tool named 1 of these files')
      await press(ui.fold)

      await press(ui.button('Review'))
      await press(ui.button('Comment on line 2'))
      await page.keyboard.type('Round the total.')
      model.load('Round the total.', [{ hears: 'cart.js:2', text: 'Noted.' }])
      await press(ui.button('Send 1 comment'))
      await answered('Noted.')

      await press(ui.button('Review'))
      await press(ui.button('Revert exchange'))
      await press(ui.button('Revert 2 files'))
      await expect(page.getByRole('dialog', { name: 'Revert these changes?' })).toBeHidden()
      await expect(ui.button('Undo all reverts')).toBeVisible()
      expect(git(shop, 'status', '--short')).toBe('')
      await press(ui.button('Close'))

      await expect(ui.button('Edit in a fork')).toHaveCount(agent.traits?.forks ? 2 : 1)
      if (!agent.traits?.forks) return
      await press(ui.button('Edit in a fork').last())
      await page.getByRole('textbox', { name: 'Edited prompt' }).fill('Say more.')
      model.load('Say more.', [{ remembers: ['Fix the total', 'Fixed.'], text: 'Forked.' }])
      await press(ui.button('Send in a fork'))
      await answered('Forked.')
      expect(JSON.stringify(model.requests.find(({ turn }) => turn.text === 'Forked.').body)).not.toContain('Noted.')
    } finally {
      for (const step of cleanUps) await step()
    }
  })
}

for (const [name, way] of Object.entries(WAYS))
  test.describe(() => {
    test.use(way.options ?? {})
    for (const agent of agents) testReview(agent, name, (control) => way.press(control))
  })
