import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { mockOf } from '../mock/client'
import { test } from '../support/page'
import { startProxy } from '../support/proxy'

for (const strips of [true, false]) {
  test(`the launcher works behind a proxy that ${strips ? 'strips' : 'keeps'} its path prefix`, async ({
    app,
    page,
    ui,
  }) => {
    const targets = []
    const proxy = await startProxy('/tools/upshot', targets, { strips })
    const agent = await app.serve(mockOf([{ text: '```js\nlet a\n```' }]).fetch)
    const launcher = await app.launch(agent.url, ...(strips ? [] : ['--url', proxy.url]))
    targets.push(JSON.parse(readFileSync(join(app.dataDir, 'launcher.json'), 'utf8')).address)
    try {
      await page.goto(`${proxy.url}/?token=${launcher.token}`)
      await ui.send()
      await expect(ui.final).toContainText('let a')
      expect(page.url()).toContain(`${proxy.url}/c/`)
      await page.reload()
      await expect(ui.final).toContainText('let a')

      await expect(page).toHaveTitle('Go. · Upshot')
      await page.goto(`${proxy.url}/`)
      await page.getByRole('link', { name: 'Go.' }).click()
      await expect(ui.final).toContainText('let a')
      await page.locator('link[rel=icon]').evaluate(({ href }) => Object.assign(new Image(), { src: href }).decode())
    } finally {
      proxy.stop()
    }
  })
}
