import { readFileSync } from 'node:fs'
import { expect } from '@playwright/test'
import { mockOf } from '../mock/client'
import { test } from '../support/page'

const attach = (page, name, buffer) => page.locator('[type=file]').setInputFiles({ name, mimeType: '', buffer })

async function noisyPicture(page, side) {
  const url = await page.evaluate((size) => {
    const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size })
    const pixels = new ImageData(size, size)
    for (let at = 0, seed = 1; at < pixels.data.length; at++)
      pixels.data[at] = (seed = (seed * 48271) % 2147483647) & 255
    canvas.getContext('2d').putImageData(pixels, 0, 0)
    return canvas.toDataURL()
  }, side)
  return Buffer.from(url.split(',')[1], 'base64')
}

test('the person picks an unmarked encoding from previews, and a large picture is shrunk', async ({
  app,
  page,
  ui,
}) => {
  const [{ fetch }, bodies] = [mockOf([{ text: 'Done.' }]), []]
  await app.open(async (request) => {
    bodies.push(await request.clone().text())
    return fetch(request)
  })
  await attach(page, 'stock.csv', Buffer.from('956996bc2c909497ca', 'hex'))
  await expect(page.getByRole('dialog')).toBeVisible()
  await page.getByRole('button', { name: /品名,数量.*shift_jis/ }).click()
  await attach(page, 'photo.png', await noisyPicture(page, 700))
  await expect(page.getByText(/photo.png was shrunk from [\d.]+ MB to \d+ kB/)).toBeVisible()
  await ui.send('Read these.')
  await expect.poll(() => bodies.join()).toMatch(/品名,数量.*data:image\/jpeg/s)
})

test('a conversation goes on without the picture that a model refuses', async ({ app, page, ui }) => {
  const bodies = []
  const { url } = await app.serve(async (request) => {
    if (request.method !== 'POST') return new Response('', { status: 405 })
    bodies.push(await request.text())
    if (bodies.length > 1 && bodies.at(-1).includes('image_url'))
      return Response.json({ error: { message: 'This model takes no images.' } }, { status: 400 })
    const frames = 'data: {"choices":[{"delta":{"content":"Yes."}}]}\n\ndata: [DONE]\n\n'
    return new Response(frames, { headers: { 'content-type': 'text/event-stream' } })
  })
  await app.open(`${url}/chat/completions`)
  await attach(page, 'dot.png', await noisyPicture(page, 2))
  await expect(ui.button('Remove dot.png')).toBeVisible()
  await ui.send('See?')
  await expect(ui.final).toHaveCount(1)
  await ui.send('Sure?')
  await ui.button('Go on without pictures').click()
  await expect(ui.final).toHaveCount(2)
  expect(bodies.at(-1)).toContain('dot.png\\" is left out')
})

test('a formula is copied once, as TeX, and an exported page draws it', async ({ app, context, page, ui }) => {
  const text = String.raw`The area is $\frac{a+b}{2} h$ here[^1].

$$\sum_{k=1}^{m} k^2$$

| Form | Advice |
|---|---|
| $|p - q|$ or $\|v\|$ | never negative |

- [x] Done

Docker هو أداة لتشغيل التطبيقات مع ${'`--force`'}.

[^1]: Ledger.pdf`
  await context.grantPermissions(['clipboard-read'])
  await app.play([{ text }])
  await expect(ui.final.locator('.katex')).toHaveCount(4)
  await ui.log.focus()
  await page.keyboard.press('ArrowDown')
  await ui.final.locator('.md').evaluate((answer) => getSelection().selectAllChildren(answer))
  await page.keyboard.press('ControlOrMeta+c')
  const copied = await page.evaluate(() => navigator.clipboard.readText())
  expect(copied).toMatch(/^The area is \$\\frac\{a\+b\}\{2\} h\$ here1\.\s+\$\$\\sum_\{k=1\}\^\{m\} k\^2\$\$\s+Form/)
  expect(copied).toContain(String.raw`$|p - q|$ or $\|v\|$`)

  await ui.button('More').click()
  await expect(page.getByRole('menuitem').first()).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(ui.button('More')).toBeFocused()
  await page.keyboard.press('Enter')
  await page.getByText('Export').click()
  await page.getByLabel('Web page').check()
  const [download] = await Promise.all([page.waitForEvent('download'), ui.button('Download').click()])
  const html = readFileSync(await download.path(), 'utf8')
  expect(html).toMatch(/<mfrac>.*<input type="checkbox" disabled checked>/s)
})
