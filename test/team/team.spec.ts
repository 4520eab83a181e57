// Two replicas on PostgreSQL, behind a load balancer with a path prefix, with a real OpenID provider.
import { test as base, expect } from '@playwright/test'
import { startPostgres } from '../../scripts/postgres.mjs'
import { choose, expectAccessible, partsOf } from '../support/page'
import { startProxy } from '../support/proxy'
import { scripted } from '../support/scripted'
import { ADMIN, OTHER, OWNER, startTeam } from '../support/team'
import { startProvider } from './provider'

const test = base.extend({
  postgres: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      const postgres = await startPostgres(['fsync=off'])
      await provide(postgres)
      await postgres.stop()
    },
    { scope: 'worker' },
  ],
  async site({ postgres, browser }, provide) {
    const [targets, cleanUps] = [[], []]
    const proxy = await startProxy('/upshot', targets, { strips: false })
    const provider = await startProvider(`${proxy.url}/auth/callback`)
    const database = await postgres.newDatabase()
    const agent = scripted({
      'Plan the launch.': [
        { calls: [{ name: 'shell', args: { cmd: 'cat plan.md' }, approval: true }] },
        { text: 'We launch on Friday.' },
      ],
    })
    const app = await startTeam(agent, (step) => cleanUps.push(step), {
      team: { url: proxy.url, database, oidc: provider.oidc },
    })
    targets.push(app.url, (await app.addReplica()).url)
    async function signIn(email, address = `${proxy.url}/`) {
      const page = await (await browser.newContext()).newPage()
      cleanUps.unshift(() => page.context().close())
      await page.goto(address)
      await page.getByRole('link', { name: 'Sign in' }).click()
      await page.getByLabel('Email').fill(email)
      await page.keyboard.press('Enter')
      return { page, ui: partsOf(page) }
    }
    await provide({ signIn, query: (sql) => postgres.query(database, sql) })
    cleanUps.push(proxy.stop, provider.stop)
    for (const step of cleanUps) await step()
  },
})

async function runCommand(page, title) {
  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type(`${title}\n`)
}

test('a conversation is private until it is shared, and an admin sees the team’s figures', async ({ site }) => {
  const { page, ui } = await site.signIn(OWNER)
  await ui.send('Plan the launch.')
  await expect(ui.ask).toBeVisible()
  const other = await site.signIn(OTHER, page.url())
  await expect(other.page.getByText('There is no such conversation')).toBeVisible()
  await ui.button('Approve').click()
  await expect(ui.final).toHaveText('We launch on Friday.')

  await runCommand(page, 'Share')
  await ui.button('Make a link').click()
  await other.page.goto(await page.getByRole('textbox', { name: 'Link' }).inputValue())
  await expect(other.ui.final).toHaveText('We launch on Friday.')
  await expect(other.ui.message).toHaveCount(0)
  await expectAccessible(other.page)
  await ui.button('Stop sharing').click()
  await expect(other.page.getByText('This conversation is not shared')).toBeVisible()
  await expect(other.ui.final).toHaveCount(0)

  const { page: admin } = await site.signIn(ADMIN)
  await admin.getByRole('link', { name: 'Insights' }).click()
  await choose(admin, 'Whose', 'The whole team')
  await expect(admin.getByRole('region', { name: 'By person' })).toContainText(OWNER)
  await admin.getByRole('button', { name: ADMIN }).click()
  await admin.getByLabel('Name of a new token').fill('Nightly report')
  await admin.keyboard.press('Enter')
  await expect(admin.getByRole('textbox', { name: 'Token', exact: true })).toHaveValue(/^upshot_/)
  await expectAccessible(admin, 'dialog')
  admin.on('dialog', (question) => question.accept())
  await admin.getByRole('button', { name: `Erase ${OWNER}` }).click()
  await expect(page.getByRole('heading', { name: 'Your session has ended' })).toBeVisible()
  expect(await site.query('select from upshot.chunks')).toEqual([])
})

test('an expired session keeps the draft, and signing out ends the session in every tab', async ({ site }) => {
  const { page, ui } = await site.signIn(OWNER)
  await ui.message.fill('Half a thought')
  await site.query(`update upshot.records set expires_at = now() where kind = 'login'`)
  await page.getByRole('link', { name: 'Sign in' }).click()
  await expect(ui.message).toHaveValue('Half a thought')

  const second = await page.context().newPage()
  await second.goto(page.url())
  await second.getByRole('button', { name: OWNER }).click()
  await second.getByRole('button', { name: 'Sign out' }).click()
  await expect(second.getByRole('heading', { name: 'You have signed out' })).toBeVisible()
  await expect(page.getByRole('heading', { name: 'Your session has ended' })).toBeVisible()
  expect(await site.query(`select from upshot.records where kind = 'login' and expires_at > now()`)).toEqual([])
})

for (const [email, reason] of [
  ['unverified@example.com', 'has not verified your email address'],
  ['stranger@elsewhere.test', 'may not use this Upshot'],
]) {
  test(`${email} is not let in`, async ({ site }) => {
    const { page } = await site.signIn(email)
    await expect(page.getByRole('alert')).toContainText(reason)
    expect(await site.query('select from upshot.records')).toEqual([])
  })
}
