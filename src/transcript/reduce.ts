import { isConfirmed } from './answer'
import { noteDecision } from './decisions'
import { sessionIn, withStep, withTally } from './edit'
import type { AgentEvent, Ask, EventOf, HookReport } from './events'
import { itemAt, lastItem, withItem } from './list'
import type { Exchange, Note, Spend, Transcript } from './model'
import { addCall, advanceCall, declareSession, moveCall, retractCall } from './reduce-calls'
import { addDelta, discardTurn, finishTurn, markPhase, reviseText } from './reduce-turns'
import { addUsage, markCompaction } from './reduce-usage'
import { Table } from './table'

/** Work that comes after an ending, with no prompt, belongs to an exchange of its own. */
const OPENERS = new Set<AgentEvent['type']>(['session', 'text', 'reasoning', 'call', 'ask'])

/** Whatever an event does not touch keeps its identity. */
export function reduce(transcript: Transcript, event: AgentEvent): Transcript {
  if (event.type === 'prompt') return addPrompt(transcript, event)
  if (event.type === 'hook') return addReport(transcript, event)
  const last = lastItem(transcript)
  const opens = !last || (last.end !== undefined && OPENERS.has(event.type))
  const exchange = opens ? newExchange(transcript, event.at) : last
  const noted = event.type === 'reply' ? noteDecision(exchange, event) : claimRoot(exchange, event)
  const next = apply(closeAsks(noted, event), event)
  return next === last ? transcript : withItem(transcript, next.index, next)
}

export function reduceAll(transcript: Transcript, events: Iterable<AgentEvent>): Transcript {
  let next = transcript
  for (const event of events) next = reduce(next, event)
  return next
}

function newExchange(transcript: Transcript, startedAt: number): Exchange {
  const tally = {
    announced: 0,
    calls: 0,
    failed: 0,
    rejected: 0,
    notRun: 0,
    compactions: 0,
    texts: 0,
    notes: 0,
    reasoned: false,
    approvedByRule: 0,
    agents: Table.from<string>(),
    usage: {},
    spent: Table.from<Spend>(),
  }
  const last = lastItem(transcript)
  const plan = last?.plan ?? last?.earlierPlan
  const earlierPlan = plan?.some(({ status }) => status !== 'done') ? plan : undefined
  return {
    index: transcript.size,
    startedAt,
    sessions: Table.from(),
    callAddresses: Table.from(),
    asks: [],
    notes: [],
    hooks: [],
    tally,
    earlierPlan,
    context: last?.context,
  }
}

function addPrompt(transcript: Transcript, { at, text, from, cwd, files, readBy }: EventOf<'prompt'>): Transcript {
  const last = lastItem(transcript)
  let settled = transcript
  if (last && !last.end) {
    const confirmed = isConfirmed(last)
    if (from === 'steer' && !confirmed) {
      return withItem(transcript, last.index, {
        ...last,
        notes: [...last.notes, { kind: 'steer', index: last.notes.length, text, ...(readBy && { readBy }) }],
      })
    }
    settled = reduce(transcript, { type: 'end', at, kind: confirmed ? 'done' : 'disconnected' })
  }
  return withItem(settled, settled.size, {
    ...newExchange(settled, at),
    prompt: { text, from, ...(files && { files }) },
    cwd: from === 'steer' ? last?.cwd : cwd,
  })
}

function addReport(transcript: Transcript, { ago, report }: EventOf<'hook'>): Transcript {
  const exchange = itemAt(transcript, transcript.size - 1 - ago)
  if (!exchange) return transcript
  const known = exchange.hooks.findIndex(({ id }) => id === report.id)
  const hooks = known < 0 ? [...exchange.hooks, report] : exchange.hooks.with(known, report)
  return withItem(transcript, exchange.index, { ...exchange, hooks })
}

/** An agent may use an ask's id again. The hooks' verdicts on the earlier ask must not decide the new one. */
function addAsk(exchange: Exchange, ask: Ask): Exchange {
  const isAboutEarlierAsk = ({ askId }: HookReport): boolean => askId === ask.id
  const hooks = exchange.hooks.some(isAboutEarlierAsk)
    ? exchange.hooks.map((report) => (isAboutEarlierAsk(report) ? { ...report, askId: `earlier:${ask.id}` } : report))
    : exchange.hooks
  return { ...exchange, hooks, asks: [...exchange.asks, ask] }
}

/** The root is the first session of an exchange that has no parent, until it turns out to have one. */
function claimRoot(exchange: Exchange, event: AgentEvent): Exchange {
  if (event.type === 'session' && event.id === exchange.rootId && event.parentId !== undefined) {
    const isFree = exchange.sessions.get(event.parentId)?.parentId === undefined
    return isFree ? { ...exchange, rootId: event.parentId } : exchange
  }
  if (exchange.rootId !== undefined) return exchange
  if (event.type === 'session') {
    return event.parentId === undefined && event.parentCallId === undefined
      ? { ...exchange, rootId: event.id }
      : exchange
  }
  const id = 'sessionId' in event ? event.sessionId : undefined
  return id === undefined || exchange.sessions.has(id) ? exchange : { ...exchange, rootId: id }
}

/** An ask is also over once the work that it held up goes on, since another client may have answered it. */
export function settles(event: AgentEvent, ask: Ask): boolean {
  switch (event.type) {
    case 'reply':
    case 'withdraw':
      return ask.id === event.askId
    case 'execute':
    case 'result':
    case 'retract':
      return ask.callId === event.callId
    case 'end':
      return event.kind !== 'waiting'
    default:
      return false
  }
}

function closeAsks(exchange: Exchange, event: AgentEvent): Exchange {
  if (!exchange.asks.some((ask) => settles(event, ask))) return exchange
  return { ...exchange, asks: exchange.asks.filter((ask) => !settles(event, ask)) }
}

function addNotice(exchange: Exchange, { level, text, sessionId = exchange.rootId }: EventOf<'notice'>): Exchange {
  const note = (index: number): Note => ({ kind: 'notice', index, level, text })
  if (sessionId === undefined || (sessionId === exchange.rootId && level !== 'info')) {
    const repeated = exchange.notes.some((other) => other.text === text)
    return repeated ? exchange : { ...exchange, notes: [...exchange.notes, note(exchange.notes.length)] }
  }
  return foldNote(exchange, sessionId, note)
}

function addSource(exchange: Exchange, { title, url, mediaType }: EventOf<'source'>): Exchange {
  const { sources = [] } = exchange
  const repeated = sources.some((other) => (url ? other.url === url : other.title === title))
  return repeated ? exchange : { ...exchange, sources: [...sources, { title, url, mediaType }] }
}

function addData(exchange: Exchange, { name, id, value, isTransient }: EventOf<'data'>): Exchange {
  const { data = [] } = exchange
  const part = { name, id, value, isTransient }
  const known = data.findIndex(
    (it) => it.name === name && it.id === id && (id !== undefined || (isTransient && it.isTransient)),
  )
  return { ...exchange, data: known < 0 ? [...data, part] : data.with(known, part) }
}

function foldNote(exchange: Exchange, sessionId: string, note: (index: number) => Note): Exchange {
  const session = sessionIn(exchange, sessionId)
  return withTally(withStep(exchange, session, note(session.steps.size)), { notes: exchange.tally.notes + 1 })
}

function apply(exchange: Exchange, event: Exclude<AgentEvent, { type: 'prompt' | 'hook' }>): Exchange {
  switch (event.type) {
    case 'session':
      return declareSession(exchange, event)
    case 'text':
    case 'reasoning':
      return addDelta(exchange, event)
    case 'finish':
      return finishTurn(exchange, event)
    case 'usage':
      return addUsage(exchange, event)
    case 'source':
      return addSource(exchange, event)
    case 'data':
      return addData(exchange, event)
    case 'state':
      return { ...exchange, state: event.value }
    case 'phase':
      return markPhase(exchange, event)
    case 'connection':
      return { ...exchange, isReconnecting: event.isLost }
    case 'revise':
      return reviseText(exchange, event)
    case 'discard':
      return discardTurn(exchange, event)
    case 'call':
      return addCall(exchange, event)
    case 'execute':
    case 'output':
    case 'result':
      return advanceCall(exchange, event)
    case 'retract':
      return retractCall(exchange, event)
    case 'move':
      return moveCall(exchange, event)
    case 'ask':
      return addAsk(exchange, event.ask)
    case 'augment':
      return exchange.prompt ? { ...exchange, prompt: { ...exchange.prompt, context: event.text } } : exchange
    case 'plan':
      return { ...exchange, plan: event.entries }
    case 'notice':
      return addNotice(exchange, event)
    case 'compaction': {
      const note = (index: number): Note => ({ kind: 'compaction', index, text: event.summary })
      return markCompaction(addUsage(foldNote(exchange, event.sessionId, note), event), event.sessionId)
    }
    case 'end': {
      const { at, kind, code, message, raw } = event
      return exchange.end || kind === 'waiting'
        ? exchange
        : { ...exchange, end: { at, kind, code, message, ...(raw && { raw }) } }
    }
    default:
      return exchange
  }
}
