import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { mockOf } from '../mock/client'
import { expectAccessible, test } from '../support/page'

test("a block shows in the page as the hook's, and Insights leads back to its exchange", async ({ app, page, ui }) => {
  const config = join(app.dataDir, 'config.toml')
  const gate = 'cd "$UPSHOT_CONFIG_DIR"; while [ ! -e go ]; do sleep 0.05; done; rm go; echo "<b>Go.</b>" >&2; exit 2'
  writeFileSync(config, `[[hooks]]\nevent = "Stop"\nname = "review"\ncommand = '${gate}'`)
  await app.open(mockOf([{ text: 'First.\n\n'.repeat(40) }]).fetch, '--config', config)
  await expect(page.getByRole('combobox', { name: 'Agent' })).toBeVisible()
  await ui.send()
  await expect(page.getByText('review is checking')).toBeVisible()
  await expect(ui.final).toContainText('First.')
  writeFileSync(join(app.dataDir, 'go'), '')

  await expect(page.locator('[data-part="prompt"][data-from="hook"]')).toHaveText('<b>Go.</b>')
  await expect(ui.final.first()).toHaveAttribute('data-blocked')
  await ui.button('Skip').click()
  await expect(ui.notice).toHaveText([/Blocked by review/, /review did not finish/])
  await expectAccessible(page, 'main')

  await page.getByRole('link', { name: 'Insights' }).click()
  await page.locator('main a[href$="?exchange=1"]').first().click()
  await expect(ui.prompt.first()).toBeInViewport()
  await expect(ui.prompt.last()).not.toBeInViewport()
})
