import { expect } from '@playwright/test'
import { expectAccessible, test } from '../support/page'

test('maths and diagrams load when needed, break no policy and request nothing', async ({ app, page, ui }) => {
  const leaks = []
  const counter = await app.serve((request) => (leaks.push(request.url), new Response('')))
  const loaded = []
  page.on('request', (request) => loaded.push(request.url()))
  const fence = (source) => `\`\`\`mermaid\n${source}\n\`\`\``
  const text = [
    `First $5\nthen $6, and $\\vec{x} \\includegraphics{${counter.url}/a}$`,
    fence(`graph LR\nA["<img src='${counter.url}/b'>"] --> B\nstyle B fill:url(${counter.url}/c)`),
    fence('not a diagram'),
  ].join('\n\n')
  let before
  await app.play([{ text: [async () => void (before = loaded.join()), text] }])
  await expect(ui.final.locator('.katex')).toBeVisible()
  await expect(ui.final.getByRole('img', { name: /^Diagram/ })).toHaveJSProperty('complete', true)
  await expect(ui.final.getByText('cannot draw this diagram')).toHaveCount(1)
  expect(await ui.final.locator('p').first().innerText()).toContain('First $5\nthen $6')
  await expectAccessible(page, '[data-part="answer"]')
  expect(before).not.toMatch(/formula|diagram|KaTeX/)
  expect(leaks).toEqual([])
})
