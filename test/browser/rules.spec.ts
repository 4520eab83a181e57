import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { mockOf } from '../mock/client'
import { expectAccessible, test } from '../support/page'

const run = (cmd) => ({ calls: [{ name: 'shell', args: { cmd }, approval: true, result: 'Fine.' }] })

test('a rule is made from an approval, decides the next call, and can be removed', async ({ app, page, ui }) => {
  const config = join(app.dataDir, 'config.toml')
  writeFileSync(config, '[permissions]\nask = ["shell(git push *)"]\ndeny = ["shell(rm -rf *)"]')
  const turns = [
    run('npm test -- *.ts'),
    run('npm test -- *.ts'),
    run('rm -rf build'),
    run('git push'),
    { text: 'Pushed.' },
  ]
  await app.open(mockOf(turns).fetch, '--config', config)
  await ui.send()
  await expect(ui.ask).toContainText('shell(npm test -- \\*.ts)')
  await expectAccessible(page, '[data-part=ask]')
  await ui.button('For good').click()

  await expect(ui.ask).toContainText('The rule shell(git push *) leaves this call to you.')
  await expect(ui.button('Allow every tool')).toBeHidden()
  await ui.button('Approve').click()
  await expect(ui.final).toHaveText('Pushed.')
  await ui.fold.click()
  await expect(ui.activity).toContainText(/allowed by you.*allowed by a rule.*rejected ?by a rule.*allowed by you/)

  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type('Approval rules\n')
  const dialog = page.getByRole('dialog', { name: 'Approval rules' })
  await expect(dialog.getByRole('listitem')).toHaveCount(3)
  await dialog.getByRole('button', { name: 'Remove shell(npm test' }).click()
  await expect(dialog.getByRole('listitem')).toHaveText(['Denyshell(rm -rf *)', 'Askshell(git push *)'])
})
