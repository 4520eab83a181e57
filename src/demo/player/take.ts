import type { Backend, Entry } from '../../backends/backend'
import { createEngineClient } from '../../chat/engine-client'
import type { Entries } from '../../engine/api/contract'
import { createMemoryAudit } from '../../engine/audit/memory-audit'
import { scriptedConnection } from '../../engine/connections/scripted-connection'
import { createEngine } from '../../engine/engine'
import { createMemoryStore } from '../../engine/storage/memory-store'
import type { MockProtocol } from '../../mock/create-mock'
import { createMock } from '../../mock/create-mock'
import { actionOf } from '../../transcript/action'
import type { Ask, HookOutcome, Reply } from '../../transcript/events'
import { settles } from '../../transcript/reduce'
import { protocolOf, type Story } from '../story'
import { createVirtualClock } from './virtual-clock'

export const STORY_CWD = '/srv/shop'
const STORY_START = Date.UTC(2026, 0, 5, 9)
const HOOK_MS = 1500
const THINKING_MS = 2000
const BETWEEN_PROMPTS_MS = 1500

/** One recording of a story: the engine's log, and the replies that were given. */
export type Take = { entries: Entry[]; replies: Reply[] }

/** Resolves once everything that waits only on promises has run. Unlike a timer, it is neither clamped nor throttled. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel()
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close()
      resolve()
    }
    port2.postMessage(undefined)
  })
}

/**
 * Plays a story through the mock server, the adapter and an engine, by the engine's own routes. Time is virtual, so it
 * finishes quickly, and the same replies always give the same log.
 */
export async function recordTake(story: Story, given: readonly Reply[] = [], chosen?: MockProtocol): Promise<Take> {
  const protocol = protocolOf(story, chosen)
  const clock = createVirtualClock(STORY_START)
  let ids = 0
  const newId = (): string => `story-${++ids}`
  const mock = createMock(protocol, { scenarios: [...story.scenarios, ...(story.hook?.followUps ?? [])], clock, newId })
  let isLast = false
  const startsRun = ({ method, url }: Request): boolean => method === 'POST' && !url.endsWith('/sessions')
  const server = async (request: Request): Promise<Response> =>
    isLast && story.refusal && startsRun(request)
      ? Response.json({ message: story.refusal.message }, story.refusal)
      : mock.fetch(request)

  const connection = scriptedConnection({ ...mock, fetch: server }, () => clock.now(), [], protocol)
  const backend = await connection.open()
  let asks: Ask[] = []
  /** Time stands still while a request is on its way, however long that really takes. */
  let timeMoves = false
  /** The last run ended on asks, so the exchange is still open although no run is live. */
  let waits = false
  const isUnderWay = (): boolean => waits || engine.liveRuns() > 0
  const evaluator = story.rules && (await import('../../engine/approvals/evaluate'))
  const isRuledOn = (ask: Ask): boolean =>
    story.rules !== undefined &&
    ask.kind === 'approval' &&
    (evaluator?.evaluate(story.rules, actionOf({ name: ask.tool, args: ask.args }), { folder: STORY_CWD })?.kind ??
      'ask') !== 'ask'
  const watched: Backend = {
    ...backend,
    async *run(input, signal) {
      timeMoves = waits = false
      for await (const item of backend.run(input, signal)) {
        waits = item.type === 'end' && item.kind === 'waiting'
        timeMoves = item.type !== 'end' || waits
        if (item.type === 'ask' && !isRuledOn(item.ask)) asks.push(item.ask)
        else if (item.type !== 'frame') asks = asks.filter((ask) => !settles(item, ask))
        yield item
      }
    },
  }
  const outcomes = [...(story.hook?.outcomes ?? [])]
  async function check(): Promise<HookOutcome> {
    timeMoves = true
    await new Promise((resolve) => clock.after(HOOK_MS, () => resolve((timeMoves = false))))
    return outcomes.shift() ?? { status: 'passed' }
  }
  const engine = createEngine({
    hooks: story.hook ? [{ event: 'Stop', name: story.hook.name, maxBlocks: 1, run: check }] : [],
    rules: story.rules,
    store: createMemoryStore(),
    audit: createMemoryAudit(),
    connections: [{ ...connection, open: async () => watched }],
    openBackend: async () => watched,
    now: () => clock.now(),
    newId,
    host: { keepsRuns: false, canConnect: false, cwd: STORY_CWD },
    keepsEachDelta: true,
  })
  const client = createEngineClient((url, init) => engine.fetch(new Request(`http://story${url}`, init)))
  const replies: Reply[] = []
  let path = ''

  async function playRun(): Promise<void> {
    let thinking = false
    async function answer(): Promise<void> {
      const ask = asks.shift()
      thinking = false
      if (!ask || !isUnderWay()) return
      const reply = given[replies.length] ?? story.replies?.[replies.length] ?? { decision: 'approve' }
      replies.push(reply)
      if (reply.decision === 'reject' && reply.stop) waits = false
      await client.request('POST', `${path}/asks/${encodeURIComponent(ask.id)}`, reply)
    }
    while (isUnderWay()) {
      await nextTask()
      if (asks.length > 0 && !thinking) clock.after(THINKING_MS, answer)
      thinking = asks.length > 0
      if (timeMoves) await clock.step()
    }
    asks = []
    timeMoves = false
  }

  async function stop(): Promise<void> {
    waits = false
    await client.request('POST', `${path}/stop`)
  }

  for (const [index, { prompt: text }] of story.scenarios.entries()) {
    isLast = index === story.scenarios.length - 1
    if (path) await client.request('POST', `${path}/prompts`, { text })
    else
      path = `/conversations/${(await client.request<{ id: string }>('POST', '/conversations', { text, agent: 'dev-team', cwd: STORY_CWD })).id}`
    if (isLast && story.stopAfterMs) clock.after(story.stopAfterMs, stop)
    await playRun()
    clock.pass(BETWEEN_PROMPTS_MS)
  }
  await engine.close()
  return { entries: (await client.request<Entries>('GET', `${path}/entries`)).entries, replies }
}
