import type { AgentEvent, Ask } from '../../transcript/events'
import type { Api } from './api'
import { delegates } from './delegation'
import { entriesAfter, HistoryWriter } from './history'
import { agentOf, buildTree, isPrompt, type StoredCall, textOf } from './history-tree'
import type { Entry } from './wire'

/*
 * A background job with `recall` sends the agent a message when it ends. In an idle session that message starts a run
 * which the server streams to nobody, so the run is read from the stored history.
 */

const RECALL_REQUESTED = /^Background job started with ID: (\S+)$[^]*^Recall: requested/m
const RECALL_MESSAGE = /^Background job (\S+) finished/
const POLL_MS = 400
/** A call that needs no approval usually has its result by then. */
const POLLS_BEFORE_ASKING = 3
const MAY_BE_RUNNING =
  'A background job started this run. The server does not say whether this call waits for you or is already running.'

function awaitsRecall(events: readonly AgentEvent[]): boolean {
  const jobs = new Set<string | undefined>()
  for (const event of events) {
    if (event.type === 'result' && event.output.startsWith('Background job'))
      jobs.add(RECALL_REQUESTED.exec(event.output)?.[1])
    if (event.type === 'prompt') jobs.delete(RECALL_MESSAGE.exec(event.text)?.[1])
  }
  jobs.delete(undefined)
  return jobs.size > 0
}

/** Returns a function that finds the message of a recall whose run is missing from `events`. */
export function createRecallFinder(
  api: Api,
): (sessionId: string, events: readonly AgentEvent[]) => Promise<string | undefined> {
  /** By session, the number of messages when the history last held no such run. This avoids reading it on each poll. */
  const checkedAt = new Map<string, number | null | undefined>()
  return async (sessionId, events) => {
    if (!awaitsRecall(events)) return undefined
    const count = (await api.status(sessionId))?.num_messages
    if (checkedAt.has(sessionId) && checkedAt.get(sessionId) === count) return undefined
    const known = events.flatMap((event) => (event.type === 'prompt' ? event.text : []))
    const [first] = entriesAfter((await api.history(sessionId)).messages, known)
    if (first && RECALL_MESSAGE.test(textOf(first))) return textOf(first)
    checkedAt.set(sessionId, count)
    return undefined
  }
}

function formOf({ args }: StoredCall): { message: string; schema?: unknown } {
  try {
    const { message, schema } = JSON.parse(args) as { message?: unknown; schema?: unknown }
    return { message: typeof message === 'string' ? message : '', schema }
  } catch {
    return { message: '' }
  }
}

/** A reply names no call, so an approval shows every call that it could reach. A sub-agent's calls are not stored yet, and get none. */
function askFor(sessionId: string, entries: readonly Entry[]): Ask | undefined {
  const turn = buildTree(entries)[0]?.root.turns.at(-1)
  const open = turn?.calls.filter(({ result }) => !result) ?? []
  const [first] = open
  if (!turn || !first || open.some(({ name }) => delegates(name))) return undefined
  const id = `recall-${turn.entry.message.created_at}-${open.map((call) => call.id).join('-')}`
  const about = { id, agent: agentOf(turn.entry), sessionId, callId: first.id }
  if (first.name === 'user_prompt') return { ...about, kind: 'form', ...formOf(first) }
  const approval = { ...about, kind: 'approval', message: MAY_BE_RUNNING } as const
  if (open.length === 1) return { ...approval, tool: first.name, args: first.args }
  const byName = open.map(({ name, args }, index) => [`${index + 1}. ${name}`, args])
  return { ...approval, tool: '', args: JSON.stringify(Object.fromEntries(byName)) }
}

/** The events of the run that the recall's message `text` started. */
export async function* followRecall(
  api: Api,
  { sessionId, text }: { sessionId: string; text: string },
  now: () => number,
  signal: AbortSignal,
): AsyncGenerator<AgentEvent> {
  const given = new Set<string>()
  let waiting: { id: string; polls: number } | undefined
  for (;;) {
    const isRunning = await api.isRunning(sessionId)
    const { messages } = await api.history(sessionId, signal)
    const entries = messages.slice(messages.findLastIndex((it) => isPrompt(it) && textOf(it).trim() === text.trim()))
    const [, ...events] = new HistoryWriter().exchanges(sessionId, entries).events
    const endIndex = events.findIndex(({ type }) => type === 'end')
    const ask = askFor(sessionId, entries)
    if (waiting && waiting.id !== ask?.id && waiting.polls >= POLLS_BEFORE_ASKING)
      yield { at: now(), type: 'withdraw', askId: waiting.id }
    // Results of parallel calls are stored in any order, so an event is known by its content and not by its position.
    const repeats = new Map<string, number>()
    for (const event of events.slice(0, endIndex)) {
      const content = JSON.stringify({ ...event, at: 0, agent: undefined })
      repeats.set(content, (repeats.get(content) ?? 0) + 1)
      const key = `${repeats.get(content)}${content}`
      if (!given.has(key)) yield { ...event, at: now() }
      given.add(key)
    }
    const end = events[endIndex]
    if (end && (!isRunning || endIndex < events.length - 1)) return yield { ...end, at: now() }
    waiting = ask && { id: ask.id, polls: waiting?.id === ask.id ? waiting.polls + 1 : 1 }
    if (ask && waiting?.polls === POLLS_BEFORE_ASKING) yield { at: now(), type: 'ask', ask }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
    signal.throwIfAborted()
  }
}
