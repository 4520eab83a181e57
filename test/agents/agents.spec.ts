// Drives the page against real agents, whose model is scripted. `npm run test:agents` installs them first.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from '@playwright/test'
import { runUpshot } from '../support/launcher'
import { choose, partsOf } from '../support/page'
import { loadAgents } from './catalog.mjs'
import { CHILD_TASK, scenariosOf } from './scenarios.mjs'
import { startAgent } from './start-agent'

/** An agent's first prompt includes its start, which is slow on a small machine. */
const AGENT_TIMEOUT = { timeout: 60_000 }
/** The page has an ending before the hook does, so it needs only the time to draw it. */
const expectSoon = expect.configure({ timeout: 5000 })

async function answerQuestions(ui, answers) {
  await expectSoon(ui.button('Submit'), 'A question is a form').toBeVisible()
  for (const [index, { question, choice }] of answers.entries()) {
    await expectSoon(ui.ask).toContainText(question)
    const list = ui.ask.getByRole('combobox').nth(index)
    const option = ui.ask.getByRole('radio', { name: choice })
    if (await option.isVisible()) await option.check()
    else if (await list.isVisible()) await choose(list.page(), await list.getAttribute('aria-label'), choice)
    else await ui.ask.getByRole('textbox').nth(index).fill(choice, { timeout: 5000 })
  }
  await ui.button('Submit').click()
}

/** Replies to asks until the exchange has ended. Some agents also want leave to read or to delegate, and get it. */
async function replyUntilEnded(ui, { reply }, hasEnded) {
  let asks = 0
  for (;;) {
    await expect
      .poll(async () => hasEnded() || (await ui.ask.isVisible()), { ...AGENT_TIMEOUT, intervals: [100] })
      .toBe(true)
    if (hasEnded()) break
    const card = await ui.ask.elementHandle()
    const text = await card.textContent()
    const isScripted = reply && (text.includes('old.log') || !text.includes(CHILD_TASK))
    if (!isScripted) await ui.button('Approve').click({ timeout: 5000 })
    else if (Array.isArray(reply)) await answerQuestions(ui, reply)
    else {
      await expectSoon(ui.ask, 'An approval shows what it approves').toContainText('old.log')
      await ui.button(reply).click({ timeout: 5000 })
    }
    // The next card may look the same, so this very one has to go.
    await card.waitForElementState('hidden')
    if (isScripted) asks += 1
  }
  if (reply) expect(asks, 'The number of asks that the page showed').toBe(1)
}

/** Stops the run once its draft is on the page. With no draft, the agent must have stalled without asking anything. */
async function pressStop(ui, agent, model, draft) {
  if (draft) await expect(ui.answer).toHaveText(draft, AGENT_TIMEOUT)
  else {
    await expect.poll(() => model.unplayed(), AGENT_TIMEOUT).toEqual([])
    await sleep(3000)
    await expectSoon(ui.ask).toHaveCount(0)
  }
  await ui.button('Stop').click()
  // These runs outlive their stream, so only a cancellation ends them.
  if (agent.traits?.rejoins) await expect.poll(() => model.requests.at(-1).turn.wasClosed, AGENT_TIMEOUT).toBe(true)
}

/** Cuts the network, or ends the launcher with a signal, in the middle of the answer. It gives the launcher that now runs. */
async function survive(page, running, launcher, mishap) {
  const ui = partsOf(page)
  await expect(ui.answer).toContainText('The notes say', AGENT_TIMEOUT)
  if (mishap === 'cut') {
    running.setCut(true)
    await expectSoon(ui.notice.filter({ hasText: 'Reconnecting' })).toBeVisible()
    running.setCut(false)
    await expect(ui.notice.filter({ hasText: 'Reconnecting' })).toBeHidden(AGENT_TIMEOUT)
    running.model.release()
    return launcher
  }
  await launcher.stop(mishap)
  running.model.release()
  const next = await running.startLauncher('', launcher.dataDir)
  await page.goto(next.at(new URL(page.url()).pathname))
  return next
}

/** A launcher with an empty data folder finds the session on the server, and forks it before its second prompt. */
async function loadAndFork(page, running, exchanges) {
  const ui = partsOf(page)
  const { pathname } = new URL(page.url())
  const launcher = await running.startLauncher('')
  await page.goto(launcher.at(pathname))
  for (const [index, exchange] of exchanges.entries()) await checkPage(page, index, exchange)
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"exchange":2}' }
  const fork = await (await launcher.fetch(`/api/v1/conversations/${pathname.split('/').at(-1)}/forks`, init)).json()
  expect(fork).toMatchObject({ id: expect.any(String) })
  await page.goto(launcher.at(`/c/${fork.id}`))
  running.model.load('Go on.', [{ remembers: [exchanges[0].expected.answer], text: 'Going on.' }])
  await ui.message.fill('Go on.')
  await ui.button('Send').click()
  await expect(ui.answer).toHaveText([exchanges[0].expected.answer, 'Going on.'], AGENT_TIMEOUT)
  await ui.idle()
  expect(JSON.stringify(running.model.requests.at(-1).body)).not.toContain(exchanges[1].prompt)
}

function checkPayload(payload, { prompt, expected: { event, reason, answer, outcome, cause } }) {
  expect(payload).toMatchObject({
    hook_event_name: event,
    prompt,
    response: answer,
    ...(reason && { [event === 'Stop' ? 'stop_reason' : 'error_type']: reason }),
    ...(cause && { error_message: expect.stringContaining(cause) }),
  })
  if (cause) expect(payload.error_message, 'An error is a sentence, without raw JSON').not.toMatch(/\{['"]/)
  if (outcome) expect(payload.tools).toMatchObject([{ outcome }])
}

async function checkPage(page, index, { prompt, expected: { state, answer, cause, says, neverSays } }) {
  const exchange = page.locator(`[data-exchange="${index + 1}"]`)
  const shown = partsOf(exchange)
  await expectSoon(shown.prompt).toHaveText([prompt])
  await expectSoon(shown.answer).toHaveText(answer ? [answer] : [])
  if (answer) await expectSoon(shown.answer).toHaveAttribute('data-state', state)
  if (cause) await expectSoon(shown.notice.filter({ hasText: cause })).not.toHaveCount(0)
  if (says) await expectSoon(exchange).toContainText(says)
  if (neverSays) await expectSoon(exchange).not.toContainText(neverSays)
}

async function play(page, running, agent, { path, exchanges, afterwards }) {
  const ui = partsOf(page)
  running.reset()
  let launcher = await running.launcherFor(agent.choosesAgent ? '' : path)
  await page.goto(launcher.address)
  await expect(page.getByRole('heading', { name: 'What should the agent do?' })).toBeVisible(AGENT_TIMEOUT)
  if (agent.choosesAgent) await choose(page, 'Agent', path?.slice(1) ?? 'agent')

  for (const [index, exchange] of exchanges.entries()) {
    running.model.load(exchange.prompt, exchange.turns)
    await ui.message.fill(exchange.prompt)
    await ui.button('Send').click()
    if (exchange.pressesStop) await pressStop(ui, agent, running.model, exchange.expected.answer)
    if (exchange.mishap) launcher = await survive(page, running, launcher, exchange.mishap)
    await replyUntilEnded(ui, exchange, () => running.payloads.length > index)
    checkPayload(running.payloads[index], exchange)
    await ui.idle()
    await checkPage(page, index, exchange)
    if (!agent.runsOwnModel) expect(running.model.unplayed(), 'Turns that the agent never asked for').toEqual([])
    expect(!existsSync(join(running.project, 'old.log')), 'Whether old.log was deleted').toBe(
      exchange.expected.deletesLog ?? false,
    )
  }

  await page.reload()
  for (const [index, exchange] of exchanges.entries()) await checkPage(page, index, exchange)
  expect(running.payloads, 'One payload for each exchange').toHaveLength(exchanges.length)

  // A reload is served from the launcher's memory, so the log on disk is read by a new process too.
  const log = join(launcher.dataDir, 'conversations', `${new URL(page.url()).pathname.split('/').at(-1)}.jsonl`)
  const stored = (await runUpshot(['read', '--json', log])).stdout.trim().split('\n')
  expect(stored, 'One stored payload for each exchange').toHaveLength(exchanges.length)
  for (const [index, exchange] of exchanges.entries()) checkPayload(JSON.parse(stored[index]), exchange)
  if (afterwards === 'loadAndFork') await loadAndFork(page, running, exchanges)
}

const chosen = process.env.UPSHOT_AGENTS?.split(',').filter(Boolean) ?? []
const agents = (await loadAgents()).filter(({ name }) => chosen.length === 0 || chosen.includes(name))

for (const agent of agents) {
  test.describe(agent.name, () => {
    const cleanUps = []
    let running
    let page

    // Playwright runs this again after a failure, so that a stuck agent cannot fail the next scenario too.
    test.beforeAll(async ({ browser }) => {
      running = await startAgent(agent, (cleanUp) => cleanUps.unshift(cleanUp))
      page = await browser.newPage()
      cleanUps.unshift(() => page.close())
    })

    test.afterAll(async () => {
      for (const cleanUp of cleanUps.splice(0)) await cleanUp()
    })

    test.afterEach(async () => {
      const { title, project } = test.info()
      const folder = join(project.outputDir, agent.name)
      mkdirSync(folder, { recursive: true })
      for (const [name, content] of running?.takeEvidence(title) ?? []) writeFileSync(join(folder, name), content)
    })

    for (const scenario of scenariosOf(agent)) test(scenario.name, () => play(page, running, agent, scenario))
  })
}
