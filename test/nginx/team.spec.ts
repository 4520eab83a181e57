import { expect, test } from '@playwright/test'
import { partsOf } from '../support/page'
import { scripted } from '../support/scripted'
import { OWNER, PROXY_SECRET, startTeam } from '../support/team'
import { startTeamNginx } from './nginx'

test('the team server streams through nginx-team.conf', async ({ browser }) => {
  const cleanUps = []
  const app = await startTeam(
    scripted({ 'Go.': [{ text: ['Streamed so far. ', () => new Promise(() => {})] }] }),
    (step) => cleanUps.push(step),
  )
  const nginx = await startTeamNginx(app.url)
  try {
    const context = await browser.newContext({
      ignoreHTTPSErrors: true,
      extraHTTPHeaders: { 'x-forwarded-email': OWNER, 'upshot-proxy-secret': PROXY_SECRET },
    })
    // A shared worker would not get these headers, which a real proxy adds itself.
    await context.addInitScript(() => delete window.SharedWorker)
    const page = await context.newPage()
    await page.goto(nginx.url)
    await partsOf(page).send()
    await expect(partsOf(page).answer).toContainText('Streamed so far.')
    await context.close()
  } finally {
    for (const step of [nginx.stop, ...cleanUps]) await step()
  }
})
