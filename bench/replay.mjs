// Opens three recordings of 50 MB in the replay page, and reports how long each takes and how long the page is blocked.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findChromium } from '../scripts/chromium.mjs'
import { build, install, root } from '../scripts/prepare.mjs'
import { reach } from './printed-address.mjs'

install()
build()
const { chromium } = await import('@playwright/test')

const BYTES = 50e6
const own = {
  agent_name: 'root',
  timestamp: '2026-01-01T00:00:00Z',
  session_id: '0b1c2d3e-0000-4000-8000-000000000001',
}
const frame = (type, rest) => `data: ${JSON.stringify({ ...own, type, ...rest })}\n\n`
const open = frame('team_info') + frame('user_message', { message: 'Go on.' }) + frame('stream_started')
const say = (text) =>
  text
    .match(/.{1,6}/gs)
    .map((content) => frame('agent_choice', { content }))
    .join('')
const finish = (finish_reason) =>
  frame('message_added') + frame('token_usage', { usage: { last_message: { finish_reason } } })
const close = say('The very end.') + finish('stop') + frame('stream_stopped', { reason: 'normal' })
const prose = (n) =>
  `## Part ${n}\n\nThe **parser** keeps \`state\` between frames, and reads each line once.\n\n- One thing\n- Another\n\n`
function step(n) {
  const tool_call = { id: `call_${n}`, function: { name: 'read_file', arguments: `{"path":"src/${n}.ts"}` } }
  const result = frame('tool_call_response', { tool_call_id: tool_call.id, response: 'line\n'.repeat(200) })
  return (
    say('Reading.') +
    frame('partial_tool_call', { tool_call }) +
    finish('tool_calls') +
    frame('tool_call', { tool_call }) +
    result
  )
}
function fill(make) {
  let text = ''
  for (let n = 0; text.length < BYTES; n++) text += make(n)
  return text
}
const SHAPES = {
  'Many exchanges': () => fill((n) => open + step(n) + say(prose(n).repeat(4)) + close),
  'One exchange of many calls': () => open + fill(step) + close,
  'One long answer': () => open + fill((n) => say(prose(n))) + close,
}

const folder = mkdtempSync(join(tmpdir(), 'upshot-bench-'))
const args = [join(root, 'dist/launcher/upshot.js'), 'demo', '--port', '0', '--data-dir', folder]
const launcher = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] })
const { at } = await reach(launcher)
const browser = await chromium.launch({
  executablePath: await findChromium(),
  args: ['--disable-background-networking'],
})
const rows = {}
try {
  for (const [name, make] of Object.entries(SHAPES)) {
    const file = join(folder, 'recording.sse')
    writeFileSync(file, make())
    const page = await browser.newPage()
    page.setDefaultTimeout(300_000)
    await page.goto(at('/demo/replay'))
    await page.evaluate(() => {
      window.longest = 0
      const note = (list) =>
        list.getEntries().map(({ duration }) => (window.longest = Math.max(window.longest, duration)))
      new PerformanceObserver(note).observe({ type: 'longtask' })
    })
    const longest = () => page.evaluate(() => [Math.round(window.longest), (window.longest = 0)][0])
    const ended = () =>
      page.waitForFunction(
        () => [...document.querySelectorAll('[data-state="final"]')].at(-1)?.textContent.endsWith('The very end.'),
        null,
        { polling: 250 },
      )
    const start = Date.now()
    await page.locator('input[type="file"]').setInputFiles(file)
    await page.locator('progress').waitFor()
    await page.locator('input[type="range"]').waitFor()
    const read = Date.now() - start
    await ended()
    rows[name] = { 'read, ms': read, 'drawn, ms': Date.now() - start, 'longest task, ms': await longest() }
    const slider = page.locator('input[type="range"]')
    const events = Number(await slider.getAttribute('max'))
    for (const share of [0.5, 0.1, 1]) await slider.fill(String(Math.floor(events * share)))
    await ended()
    rows[name]['while scrubbing'] = await longest()
    await page.locator('button[title="Inspector"]').click()
    await page.locator('[role="tab"]').nth(1).click()
    await page.waitForTimeout(8000)
    rows[name]['with the inspector'] = await longest()
    await page.close()
  }
  console.table(rows)
} finally {
  await browser.close()
  launcher.kill()
  await once(launcher, 'exit')
  rmSync(folder, { recursive: true })
}
