import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { getMimeType } from 'hono/utils/mime'
import { calls, failure, jsonl, record } from '../audit/records'
import { choose, expectAccessible, test } from '../support/page'

test.use({ timezoneId: 'Asia/Tokyo' })

async function exported(page, format) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: `Export ${format}` }).click(),
  ])
  return readFileSync(await download.path(), 'utf8')
}

test('Insights sums, filters and exports the audit, and names a damaged line', async ({ app, page, ui }) => {
  const failed = record(2, {
    ...failure('error'),
    ...calls('shell:error'),
    time: '2026-03-10T20:00:00Z',
    agent: 'coder',
  })
  writeFileSync(
    join(app.dataDir, 'audit.jsonl'),
    `${jsonl(record(1, { cost: 1.5, ...calls('shell:ok') }), failed)}{"time":"20`,
  )
  await page.goto((await app.launch()).at('/insights'))
  await expect(ui.notice).toContainText('Skipped 1 damaged line. See line 3')
  await ui.button('Show table: Cost').click()
  await expect(page.getByRole('region', { name: 'Cost' }).locator('tbody tr')).toHaveText([
    'Mar 10, 2026$1.501 of 1',
    'Mar 11, 2026Unknown0 of 1',
  ])
  await expectAccessible(page, 'main')

  await page.getByRole('region', { name: 'Most failed tools' }).getByRole('button', { name: 'shell' }).click()
  await expect(page).toHaveURL(/\/insights\?tool=shell&outcome=error$/)
  const rows = page.getByRole('region', { name: 'Exchanges', exact: true }).getByRole('link')
  await expect(rows).toHaveText(['Prompt 2'])
  await expect(rows).toHaveAttribute('href', '/c/talk?exchange=2')
  expect(await exported(page, 'JSON Lines')).toBe(jsonl(failed))

  await choose(page, 'Period', 'Today')
  await expect(page.getByText('The audit has 2 exchanges.')).toBeVisible()
  await ui.button('New conversation').click()
  await expect(ui.message).toBeFocused()
})

test('in the static build, Insights reads and exports IndexedDB', async ({ app, page }) => {
  const { url } = await app.serve((request) => {
    const file = join(import.meta.dirname, '../../dist/static', new URL(request.url).pathname.slice(1) || 'index.html')
    return new Response(readFileSync(file), { headers: { 'content-type': getMimeType(file) } })
  })
  await page.goto(`${url}/#/insights`)
  await expect(page.getByRole('heading', { name: 'Nothing is recorded yet' })).toBeVisible()
  const records = Array.from({ length: 501 }, (_, index) => record(index + 1))
  await page.evaluate(async (seeds) => {
    const opening = indexedDB.open('upshot:/:audit')
    await new Promise((resolve) => opening.addEventListener('success', resolve))
    const transaction = opening.result.transaction(['lines', 'digests'], 'readwrite')
    for (const [index, seed] of seeds.entries()) {
      const digest = {
        time: index,
        exchangeId: seed.exchange_id,
        backend: 'mock',
        ending: 'answered',
        tools: [],
        outcomes: '',
      }
      transaction.objectStore('lines').add(JSON.stringify(seed))
      transaction.objectStore('digests').add(digest, index + 1)
    }
    await new Promise((resolve) => transaction.addEventListener('complete', resolve))
  }, records)
  await page.getByRole('button', { name: 'Refresh' }).click()
  await page.getByRole('button', { name: 'Older' }).click()
  await expect(page.getByRole('link', { name: 'Prompt 476' })).toHaveAttribute('href', '#/c/talk?exchange=476')
  expect(await exported(page, 'JSON Lines')).toBe(jsonl(...records))
})
