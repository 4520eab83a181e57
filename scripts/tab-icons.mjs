// Draws the tab's icons. Run it after you change one: node scripts/tab-icons.mjs
// They are PNG files, because a browser builds a whole document on the page's main thread to show an SVG icon.
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { findChromium } from './chromium.mjs'
import { root } from './prepare.mjs'

const SIZE = 64

/** Each status has a different shape, since a tab's icon has no room for words. */
const ICONS = {
  idle: { colour: '#0b6e5f', path: 'M10 22 22 10m-9 0h9v9', width: 3 },
  waiting: { colour: '#b86e00', path: 'M12 9v14m8-14v14' },
  failed: { colour: '#b3261e', path: 'm10 10 12 12m0-12L10 22' },
  done: { colour: '#0b6e5f', path: 'm8 17 6 6L24 10' },
  working: { colour: '#5f5a52', path: 'M8 16h.5m7.25 0h.5m7.25 0h.5' },
}

const browser = await chromium.launch({ executablePath: await findChromium() })
const page = await browser.newPage()
for (const [name, { colour, path, width = 4 }] of Object.entries(ICONS)) {
  await page.setContent(`
    <svg width="${SIZE}" height="${SIZE}" viewBox="0 0 32 32" display="block">
      <rect width="32" height="32" rx="8" fill="${colour}" />
      <path d="${path}" fill="none" stroke="#fff" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round" />
    </svg>`)
  await page.locator('svg').screenshot({ path: join(root, `src/ui/attention/icons/${name}.png`), omitBackground: true })
}
await browser.close()
