import { setTimeout } from 'node:timers/promises'
import { eventually, pageOf } from '../support/engine'

const LOOK_EVERY_MS = 5

/** Sends a chat's prompts and answers its asks. Gives the page, every state that it showed, and the accepted prompts. */
export async function converse(site, { scenarios, decision }, signal) {
  const [first, ...rest] = scenarios.map(({ prompt }) => prompt)
  // If a fault cuts the request, the next try is a new conversation.
  const page = await eventually(() => pageOf(site.fetch).start(first))
  const shown = []
  page.chat.subscribe(() => shown.push(page.exchanges()))
  const accepted = [first]

  while (!signal.aborted) {
    const last = page.exchanges().at(-1)
    const settled = site.isSettled(page.id)
    if (settled && rest.length === 0) break
    if ((settled || last?.end) && rest.length > 0) {
      const prompt = rest.shift()
      await page.send(prompt).then(
        () => accepted.push(prompt),
        () => {},
      )
    } else if (last?.asks[0]) await page.reply(last.asks[0], { decision }).catch(() => {})
    await setTimeout(LOOK_EVERY_MS)
  }
  return { page, shown, accepted }
}
