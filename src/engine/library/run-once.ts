import { judge } from '../../transcript/answer'
import { askForPerson } from '../../transcript/decisions'
import { describeEnding, isBlocked } from '../../transcript/endings'
import type { AgentEvent, Ask, Reply } from '../../transcript/events'
import { itemAt } from '../../transcript/list'
import type { Exchange } from '../../transcript/model'
import { type StopPayload, stopPayload } from '../../transcript/stop-payload'
import { ApiError } from '../api/api-error'
import type { NewConversation } from '../api/contract'
import { contextOf } from '../conversation/audit-exchange'
import type { Conversation } from '../conversation/conversation'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import { createConversation } from './create'

const UNATTENDED: Reply = { decision: 'reject', reason: 'Nobody is there to answer, and no rule allows this.' }

export type OneRun = {
  prompt: Pick<NewConversation, 'text' | 'agent' | 'cwd'>
  /** The conversation to continue. */
  conversationId?: string
  /** Stops the agent. */
  signal: AbortSignal
  /** Gets the events once they are written, with the latest exchange. */
  onEvents: (events: readonly AgentEvent[], exchange: Exchange) => void
  /** Puts an ask to the person. `signal` aborts if it is answered elsewhere. Without this, each ask is rejected. */
  ask?: (ask: Ask, signal: AbortSignal) => Promise<Reply>
}

/** `problems` says in sentences why the answer is not final, and which hooks failed. */
export type RunResult = { conversationId: string; payload: StopPayload; isFinal: boolean; problems: string[] }

function resultOf({ log }: Conversation, exchange: Exchange): RunResult {
  const verdict = judge(exchange)
  const ending = describeEnding(exchange, verdict)
  const hooks = exchange.hooks
    .filter(({ status, askId }) => status === 'failed' || (status === 'blocked' && askId === undefined && !ending))
    .map(
      ({ event, name, status, text = '' }) =>
        `The ${event} hook ${name} ${status === 'failed' ? 'failed' : 'blocked this answer'}. ${text}`,
    )
  return {
    conversationId: log.header.id,
    payload: stopPayload(exchange, contextOf(log)) as StopPayload,
    isFinal: !ending && !isBlocked(exchange),
    problems: [...(ending ? [`${ending.title}. ${ending.detail}`] : []), ...new Set(hooks)],
  }
}

/** Reports events and answers asks, until the conversation has come to rest. */
function follow(conversation: Conversation, { onEvents, ask: askPerson }: OneRun, from: number): Promise<void> {
  const { log, services } = conversation
  let reported = from
  let asked: { ask: Ask; aborter: AbortController } | undefined
  async function answer(ask: Ask, { signal }: AbortController): Promise<void> {
    try {
      if (askPerson) await conversation.reply(ask.id, await askPerson(ask, signal))
      else await conversation.reply(ask.id, UNATTENDED, { by: { kind: 'unattended' } })
    } catch (error) {
      // A reply that cannot be delivered would leave the run waiting for ever.
      const end = { kind: 'failed', message: (error as Error).message } as const
      if (!signal.aborted && askForPerson(log.exchange) === ask) await conversation.command({ type: 'stop', end })
    }
  }
  return new Promise((resolve) => {
    let isDue = false
    function look(): void {
      isDue = false
      const { exchange, events } = log
      if (exchange && reported < events.length) onEvents(events.slice(reported), exchange)
      reported = Math.max(reported, events.length)
      const ask = askForPerson(exchange)
      if (ask !== asked?.ask) {
        asked?.aborter.abort()
        asked = ask && { ask, aborter: new AbortController() }
        if (asked) answer(asked.ask, asked.aborter).catch(() => {})
      }
      if (conversation.isBusy || !exchange?.end) return
      unlisten()
      resolve()
    }
    // A change is announced in the middle of a step, so it is looked at once that step is over.
    function lookSoon(): void {
      if (!isDue) setTimeout(look)
      isDue = true
    }
    const unlisten = services.changes.listen(lookSoon)
    lookSoon()
  })
}

/** One prompt with no page. It resolves once the hooks are done, also with any exchange that they sent the agent back for. */
export async function runOnce(services: Services, registry: Registry, run: OneRun): Promise<RunResult> {
  const { conversationId, signal } = run
  const firstAgent = async (): Promise<string | undefined> =>
    (await (await services.connections.use()).backend.agents?.())?.[0]?.id
  const prompt = {
    ...run.prompt,
    agent: run.prompt.agent ?? (conversationId === undefined ? await firstAgent() : undefined),
  }
  const conversation = await (conversationId === undefined
    ? createConversation(services, registry, prompt, signal)
    : registry.open(conversationId))
  const { log } = conversation
  if (conversation.isBusy || log.isAwaitingReplies)
    throw new ApiError(409, 'busy', 'This conversation has a run under way, or waits for a reply on the page.')
  const giveBack = conversation.borrow(services)
  const stop = (): void =>
    void conversation.command({ type: 'stop', end: { kind: 'cancelled' } }).then(
      () => services.hooks.skip(log.header.id, {}),
      () => {},
    )
  signal.addEventListener('abort', stop)
  try {
    signal.throwIfAborted()
    if (prompt.cwd && !log.header.cwd) await conversation.edit(() => log.update({ cwd: prompt.cwd }))
    await conversation.send(prompt)
    const from = log.events.findLastIndex((event) => event.type === 'prompt' && event.from === 'user')
    const start = log.events[from]
    let index = start?.type === 'prompt' ? (start.index ?? 0) : 0
    await follow(conversation, run, from)
    while ((itemAt(log.transcript, index + 1)?.prompt?.from ?? 'user') !== 'user') index++
    // The script has read the answer, so the page must not announce it.
    if (log.header.unread) await conversation.edit(() => log.update({ unread: null }))
    await conversation.settled()
    return resultOf(conversation, itemAt(log.transcript, index) as Exchange)
  } finally {
    signal.removeEventListener('abort', stop)
    giveBack()
  }
}
