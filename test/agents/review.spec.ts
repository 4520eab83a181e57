// A day's loop on each coding agent: pick a project, ask for a change, review it, comment, revert and fork.
import { join } from 'node:path'
import { expect as baseExpect, test } from '@playwright/test'
import { chooseFolder, partsOf } from '../support/page'
import { git, makeRepository } from '../support/repository'
import { loadAgents } from './catalog.mjs'
import { startAgent } from './start-agent'

const expect = baseExpect.configure({ timeout: 40_000 })
const chosen = process.env.UPSHOT_AGENTS?.split(',').filter(Boolean) ?? []
const agents = (await loadAgents()).filter(
  ({ calls, name }) => calls?.edit && (chosen.length === 0 || chosen.includes(name)),
)

async function approveUntil(ui, answer) {
  await expect(async () => {
    if (await ui.button('Approve').isVisible()) await ui.button('Approve').click({ timeout: 2000 })
    await expect(ui.final.last()).toHaveText(answer, { timeout: 500 })
  }).toPass({ timeout: 60_000, intervals: [100] })
  await ui.idle()
}

for (const agent of agents) {
  test(`review on ${agent.name}`, async ({ page }) => {
    const cleanUps = []
    try {
      const { model, project, launcherFor } = await startAgent(agent, (step) => cleanUps.unshift(step))
      const [ui, shop] = [partsOf(page), join(project, 'shop')]
      makeRepository(shop, { 'cart.js': 'export function total() {\n  return price\n}\n', 'old.log': 'old\n' })
      await page.goto((await launcherFor()).address)
      await chooseFolder(page, shop)
      // Qwen Code announces its commands late.
      await ui.message.fill('/init')
      if (agent.traits?.hasLateCommands) await expect(page.getByRole('option', { name: '/init' }).first()).toBeVisible()

      const { plan, open, edit, remove } = agent.calls
      const calls = [plan, open, edit, remove]
        .filter(Boolean)
        .map((call) => (typeof call === 'function' ? call(shop) : call))
      model.load('Fix the total', [...calls.map((call) => ({ calls: [call] })), { text: 'Fixed.' }])
      await ui.message.fill('Fix the total in @cart.js please.')
      await ui.button('Send').click()
      await approveUntil(ui, 'Fixed.')
      const changed = page.getByRole('group', { name: 'Changed files' })
      await expect(changed.getByRole('listitem')).toHaveText([/cart.js\s+\+1 −1/, /old.log deleted/])
      await expect(changed).toContainText('No tool named 1 of these files')
      await ui.fold.click()

      await ui.button('Review').click()
      await ui.button('Comment on line 2').click()
      await page.keyboard.type('Round the total.')
      model.load('Round the total.', [{ hears: 'cart.js:2', text: 'Noted.' }])
      await ui.button('Send 1 comment').click()
      await approveUntil(ui, 'Noted.')

      await ui.button('Review').click()
      await ui.button('Revert exchange').click()
      await ui.button('Revert 2 files').click()
      await expect(page.getByRole('dialog', { name: 'Revert these changes?' })).toBeHidden()
      await expect(ui.button('Undo all reverts')).toBeVisible()
      expect(git(shop, 'status', '--short')).toBe('')
      await ui.button('Close').click()

      await expect(ui.button('Edit in a fork')).toHaveCount(agent.traits?.forks ? 2 : 1)
      if (!agent.traits?.forks) return
      await ui.button('Edit in a fork').last().click()
      await page.getByRole('textbox', { name: 'Edited prompt' }).fill('Say more.')
      model.load('Say more.', [{ remembers: ['Fix the total', 'Fixed.'], text: 'Forked.' }])
      await ui.button('Send in a fork').click()
      await approveUntil(ui, 'Forked.')
      expect(JSON.stringify(model.requests.find(({ turn }) => turn.text === 'Forked.').body)).not.toContain('Noted.')
    } finally {
      for (const step of cleanUps) await step()
    }
  })
}
