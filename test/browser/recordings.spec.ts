import { expect } from '@playwright/test'
import { capture, EXPECTED, framesOf } from '../support/captures'
import { test } from '../support/page'
import { replayAgent } from '../support/wire'

const STATES = { no_tool_calls: 'final', length: 'cut-off', refusal: 'refused', tool_calls: 'stand-in' }

/** Without its Markdown marks and its spacing, as the page shows it. */
const shown = (text) => text.replace(/[*`\s]/g, '')

for (const { name, files, payloads } of EXPECTED) {
  test(`${name} gives its answers in the page`, async ({ app, page, ui }) => {
    const texts = files.map((file) => capture(file.split('/')[1]))
    if (name.endsWith('.json')) {
      const history = JSON.parse(texts[0])
      await app.open(replayAgent({ id: history.id, history }))
      await page.getByRole('link', { name: 'Stored session' }).click()
    } else {
      const openings = texts.map((text) => framesOf(text).find(({ type }) => type === 'user_message'))
      await app.open(replayAgent({ id: openings[0].session_id, runs: texts }))
      for (const { message } of openings) {
        await ui.send(message)
        await ui.idle()
      }
    }

    const expected = payloads.map(({ event, reason, response }) => ({
      state: response ? (event === 'Stop' ? STATES[reason] : 'interrupted') : undefined,
      text: shown(response),
      labelled: reason !== 'no_tool_calls' || response === '',
    }))
    const actual = async () => {
      const exchanges = await page.getByRole('article').evaluateAll((articles) =>
        articles.map((article) => {
          const answers = [...article.querySelectorAll('[data-part="answer"]')]
          const text = answers.map((answer) => answer.textContent).join('|')
          return {
            state: answers[0]?.dataset.state,
            text,
            labelled: article.querySelector('[data-part="notice"] strong') !== null,
          }
        }),
      )
      return exchanges.map((exchange) => ({ ...exchange, text: shown(exchange.text) }))
    }
    await expect.poll(actual).toEqual(expected)
    await page.reload()
    await expect.poll(actual).toEqual(expected)
  })
}
