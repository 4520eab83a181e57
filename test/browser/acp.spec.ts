import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { ACP_AGENT, stillRunning } from '../support/acp'
import { CAPTURES } from '../support/captures'
import { choose, test } from '../support/page'

test('the page holds two exchanges with an ACP agent, and a Stop hook gets each answer', async ({ app, page, ui }) => {
  const [config, payloads] = ['config.toml', 'payloads.jsonl'].map((name) => join(app.dataDir, name))
  writeFileSync(payloads, '')
  writeFileSync(config, `[[hooks]]\nevent = "Stop"\ncommand = '{ tr -d "\\n"; echo; } >> "${payloads}"'\n`)
  await app.open(undefined, '--config', config, '--acp', `cd "${app.dataDir}" && ${ACP_AGENT}`)

  await ui.send('Edit the notes.')
  await expect(ui.ask).toContainText(/tester wants to use edit.*notes\.txt.*- on Friday\+ on Monday/)
  await expect(ui.activity).toContainText('Edit /notes.txt')
  await ui.button('Approve').click()
  await expect(ui.final).toHaveText('Permission: yes.')
  await ui.idle()
  await page.reload()
  await expect(ui.final).toHaveText('Permission: yes.')

  await choose(page, 'Mode', 'trust')
  await ui.send('/status now')
  await expect(ui.final).toHaveText(['Permission: yes.', 'Mode: trust.'])
  const received = () =>
    readFileSync(payloads, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  await expect.poll(received).toMatchObject([
    { stop_reason: 'no_tool_calls', response: 'Permission: yes.', tools: [{ name: 'edit', outcome: 'ok' }] },
    { stop_reason: 'no_tool_calls', response: 'Mode: trust.' },
  ])
})

test('nothing that the agent started outlives a launcher that is killed', async ({ app, ui }) => {
  const { launcher } = await app.open(undefined, '--acp', `cd "${app.dataDir}" && ${ACP_AGENT}`)
  await ui.send('Start a server.')
  const pids = JSON.parse(await ui.final.innerText())
  expect(stillRunning(pids)).toHaveLength(3)
  await launcher.stop('SIGKILL')
  await expect.poll(() => stillRunning(pids)).toEqual([])
})

test('replay opens an ACP log', async ({ app, page, ui }) => {
  await app.open()
  await page.getByRole('link', { name: 'Demo and replay' }).click()
  await page.getByRole('link', { name: 'Replay a file' }).click()
  await page.locator('input[type="file"]').setInputFiles(join(CAPTURES, 'acp/03-prompt-reject.jsonl'))
  await expect(ui.final).toHaveText('Understood, I did not write the file.')
  await expect(ui.fold).toContainText('1 rejected')
})
