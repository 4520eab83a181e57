// What the page and the launcher spend while nothing happens, and how often text appears while something does.
import { setTimeout as sleep } from 'node:timers/promises'
import { inFolder, onAiSdk, withLauncher } from './launcher.mjs'
import { launch } from './measure.mjs'
import { repeated } from './median.mjs'
import { sentinel } from './workloads.mjs'

const SPAN_MS = 5000

/** With no `api`, the page chats with the scripted agent. */
function withPage(api, work) {
  return inFolder((folder) =>
    withLauncher(folder, api ? onAiSdk(api) : {}, async (launcher) => {
      const browser = await launch()
      try {
        const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
        await page.goto(launcher.url)
        const box = page.getByRole('textbox', { name: 'Message', exact: true })
        const send = (text) => box.fill(text).then(() => box.press('Enter'))
        await sleep(1000)
        return await work({ page, launcher, send })
      } finally {
        await browser.close()
      }
    }),
  )
}

/** In percent of a core. The page's share is that of its whole renderer process, with the focus in the message box. */
export function idle(runs) {
  return withPage(undefined, async ({ page, launcher, send }) => {
    const cdp = await page.context().newCDPSession(page)
    await cdp.send('Performance.enable')
    const pageMs = async () =>
      (await cdp.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ProcessTime').value * 1000
    async function spent() {
      const before = [await pageMs(), launcher.cpuMs()]
      await sleep(SPAN_MS)
      return {
        page: (((await pageMs()) - before[0]) / SPAN_MS) * 100,
        launcher: ((launcher.cpuMs() - before[1]) / SPAN_MS) * 100,
      }
    }
    await send('Delete the local branches that are already merged.')
    const approve = page.getByRole('button', { name: 'Approve', exact: true })
    await approve.waitFor()
    const waiting = await repeated(runs, spent)
    await approve.click()
    await page.locator('[data-state="final"]').waitFor()
    return { waiting, resting: await repeated(runs, spent) }
  })
}

/** Frames in which the answer changed, a second, during W1s. */
export function updates(api, runs) {
  return repeated(runs, () =>
    withPage(api, async ({ page, send }) => {
      await send('W1s pace 1')
      return page.locator('[data-part="answer"]').evaluate(
        (answer, word) =>
          new Promise((resolve) => {
            const frames = new Set()
            new MutationObserver(() =>
              requestAnimationFrame((at) => {
                frames.add(at)
                if (answer.textContent.includes(word))
                  resolve({ perSecond: ((frames.size - 1) * 1000) / (at - Math.min(...frames)) })
              }),
            ).observe(answer, { subtree: true, childList: true, characterData: true })
          }),
        sentinel('pace'),
      )
    }),
  )
}
