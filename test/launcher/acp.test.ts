import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ACP_AGENT } from '../support/acp'
import { eventually, pageOf } from '../support/engine'
import { startUpshot } from '../support/launcher'
import { outline } from '../support/outline'

test("an agent's question is answered off the record, its title is taken, and a delete closes its session", async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'upshot-'))
  const launcher = await startUpshot(['--acp', ACP_AGENT, '--port', '0', '--data-dir', 'data'], { cwd })
  onTestFinished(async () => {
    await launcher.stop()
    rmSync(cwd, { recursive: true })
  })
  const { client, start, open } = pageOf(launcher.fetch)
  const chat = await start('Log me in.', {})
  const path = `/conversations/${chat.id}`
  const title = async () => (await client.request('GET', '/conversations'))[0].title
  const logIn = async (tab) => tab.reply(await tab.asked(), { decision: 'approve', content: { password: 'abc' } })
  await logIn(chat)
  expect([outline(await chat.ended()), await title()]).toEqual(['=> final "Characters: 3."', 'Logging in'])
  expect(await (await client.file(`${path}/log`)).text()).not.toMatch(/"abc\\?"/)

  await client.request('PATCH', path, { title: 'Mine' })
  await client.request('DELETE', path)
  await eventually(() => expect(readFileSync(join(cwd, 'closed'), 'utf8')).toBe(chat.id))
  await client.request('POST', `${path}/restore`)
  const again = open(chat.id)
  await again.send('Log me in.')
  await logIn(again)
  expect([outline(await again.ended(2)), await title()]).toEqual(['=> final "Characters: 3."', 'Mine'])
})
