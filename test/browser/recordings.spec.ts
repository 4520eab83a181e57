import { expect } from '@playwright/test'
import { capture, EXPECTED, framesOf } from '../support/captures'
import { test } from '../support/page'
import { replayAgent } from '../support/wire'

const STATES = { no_tool_calls: 'final', length: 'cut-off', refusal: 'refused', tool_calls: 'stand-in' }

/** Without its Markdown marks and its spacing. */
const bare = (text) => text.replace(/[*`\s]/g, '')

async function expectAnswers(page, payloads) {
  const read = (articles) =>
    articles.map((article) => {
      const answers = [...article.querySelectorAll('[data-part="answer"]')]
      const text = answers.map((answer) => answer.textContent).join('|')
      return {
        state: answers[0]?.dataset.state,
        text,
        labelled: article.querySelector('[data-part="notice"] strong') !== null,
      }
    })
  const shown = async () =>
    (await page.locator('article').evaluateAll(read)).map((it) => ({ ...it, text: bare(it.text) }))
  await expect.poll(shown).toEqual(
    payloads.map(({ event, reason, response }) => ({
      state: response ? (event === 'Stop' ? STATES[reason] : 'interrupted') : undefined,
      text: bare(response),
      labelled: reason !== 'no_tool_calls' || response === '',
    })),
  )
}

/** One page serves them all, since opening a page costs more than checking a recording. */
function testEach(title, extension, check) {
  test(`@long: ${title}`, async ({ app, page, ui }) => {
    test.setTimeout(240_000)
    let agent = replayAgent({})
    const { launcher } = await app.open((request) => agent(request))
    const serve = (options) => {
      agent = replayAgent(options)
    }
    const entries = EXPECTED.filter(({ name, protocol }) => protocol === 'docker-agent' && name.endsWith(extension))
    expect(entries.length).toBeGreaterThan(30)
    for (const { name, files, payloads } of entries) {
      const texts = files.map(capture)
      await test.step(name, () => check({ page, ui, url: launcher.url, serve, texts, payloads }))
    }
  })
}

testEach(
  'every recorded stream gives its answers, live and after a reload',
  '.sse',
  async ({ page, ui, serve, texts, payloads }) => {
    const openings = texts.map((text) => framesOf(text).find(({ type }) => type === 'user_message'))
    serve({ id: openings[0].session_id, runs: texts })
    await ui.button('New conversation').click()
    for (const { message } of openings) {
      await ui.send(message)
      await ui.idle()
    }
    await expectAnswers(page, payloads)
    await page.reload()
    await expectAnswers(page, payloads)
  },
)

testEach('every stored session gives its answers', '.json', async ({ page, url, serve, texts, payloads }) => {
  const history = JSON.parse(texts[0])
  serve({ id: history.id, history })
  await page.goto(`${url}/c/${history.id}`)
  await expectAnswers(page, payloads)
})
