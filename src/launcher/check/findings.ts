import type { Frame } from '../../backends/backend'
import { excerpt } from '../../backends/http'
import { protocolName } from '../../backends/protocols'
import { judge } from '../../transcript/answer'
import { describeEnding } from '../../transcript/endings'
import { toArray } from '../../transcript/list'
import { EMPTY_TRANSCRIPT, type Exchange } from '../../transcript/model'
import { reduceAll } from '../../transcript/reduce'
import { ORIGIN, type Trial } from './trial'

/** A `note` is worth knowing, and no fault of the backend's. */
export type Finding = {
  topic: 'protocol' | 'answer' | 'streaming' | 'cors' | 'usage' | 'departure'
  level: 'ok' | 'note' | 'fault'
  text: string
}

export type Report = { protocol?: string; endpoint?: string; answer?: string; findings: Finding[] }

/** Fewer pieces, or a quicker run, could all arrive together by chance. */
const TELLING = { pieces: 5, waitMs: 300, share: 0.05 }

function aboutProtocol({ protocol, stream }: Trial, ran: boolean): Finding {
  const topic = 'protocol'
  if (!protocol) return { topic, level: 'fault', text: 'Not known.' }
  const tried = `${protocolName(protocol)}${stream ? `, at ${stream.url}` : ''}`
  return ran
    ? { topic, level: 'ok', text: tried }
    : { topic, level: 'note', text: `Tried as ${tried}. No reply confirmed it.` }
}

function aboutAnswer(exchange: Exchange, { entries, protocol }: Trial): Finding {
  const topic = 'answer'
  const verdict = judge(exchange)
  const { answer, ending } = verdict
  if (answer?.state === 'cut-off')
    return {
      topic,
      level: 'note',
      text: 'It can be told apart, by the finish reason "length": the model reached its output limit.',
    }
  if (answer?.state !== 'final') {
    const label = describeEnding(exchange, verdict)
    const why =
      ending?.event === 'StopFailure' ? ending.message : [label?.title, label?.detail].filter(Boolean).join('. ')
    return { topic, level: 'fault', text: `There is no final answer. ${why}` }
  }
  const finish = entries.findLastIndex((it) => it.type === 'finish' && it.sessionId === exchange.rootId)
  const before = answer.ground === 'finish' ? entries.slice(0, finish) : entries
  const frame = before.findLast((it): it is Frame => it.type === 'frame')
  const hasEndFrame = !['langgraph', 'adk', 'sse'].includes(protocol)
  const signal =
    answer.ground === 'finish' && hasEndFrame
      ? 'the finish reason "stop" on the root\'s last turn'
      : 'the clean end of the run'
  return {
    topic,
    level: 'ok',
    text: `It can be told apart, by ${signal}. That was known at: ${excerpt(frame?.data ?? '', 160)}`,
  }
}

function aboutStreaming({ entries, sentAt = 0, stream }: Trial): Finding {
  const topic = 'streaming'
  const times = entries.flatMap((it) => (it.type === 'text' || it.type === 'reasoning' ? it.at : []))
  const [first = sentAt, last = sentAt] = [times[0], times.at(-1)]
  const [wait, spread] = [first - sentAt, last - first]
  const seen = `The text came in ${times.length} ${times.length === 1 ? 'piece' : 'pieces'} over ${spread} ms, the first after ${wait} ms.`
  if (times.length >= TELLING.pieces && spread > Math.max(20, wait * TELLING.share))
    return { topic, level: 'ok', text: seen }
  // A slow start before a quick model looks the same in the text alone, but lets earlier frames through.
  const firstFrame = entries.find(({ type }) => type === 'frame')?.at ?? first
  if (times.length < TELLING.pieces || wait < TELLING.waitMs || last - firstFrame > Math.max(20, wait * TELLING.share))
    return { topic, level: 'note', text: `${seen} That is too little to tell whether anything buffers it.` }
  const encoding = stream?.headers.get('content-encoding')
  const cause = encoding
    ? `Its ${encoding} compression is the likely cause.`
    : 'Turn off buffering in any proxy before it.'
  return { topic, level: 'fault', text: `${seen} It seems to be buffered. ${cause}` }
}

function aboutCors({ preflight }: Trial): Finding {
  const allowed = preflight?.ok ? preflight.headers.get('access-control-allow-origin') : null
  const isOpen = allowed === '*' || allowed === ORIGIN
  if (isOpen && /(^|,)\s*(\*|content-type)\s*(,|$)/i.test(preflight?.headers.get('access-control-allow-headers') ?? ''))
    return { topic: 'cors', level: 'ok', text: 'Pages from any origin may call it, so the static build can.' }
  const closed = allowed ? `Only pages from ${allowed} may call it` : `It does not let a page from ${ORIGIN} call it`
  const who = isOpen ? 'It admits any origin, but not the header Content-Type, so no page can post to it' : closed
  return {
    topic: 'cors',
    level: 'note',
    text: `${who}. The launcher needs no CORS; a static build on another origin does.`,
  }
}

function aboutUsage({ tally: { usage } }: Exchange): Finding {
  const { inputTokens, outputTokens, cost } = usage
  const parts = [
    inputTokens !== undefined && `${inputTokens} input tokens`,
    outputTokens !== undefined && `${outputTokens} output tokens`,
    cost !== undefined && `a cost of $${Number(cost.toPrecision(3))}`,
  ].filter(Boolean)
  if (parts.length === 0) return { topic: 'usage', level: 'note', text: 'It reports none, so no tokens will be shown.' }
  return { topic: 'usage', level: 'ok', text: `It reports ${parts.join(', ')}.` }
}

function aboutDepartures({ violations, stream, protocol }: Trial): Finding[] {
  const type = stream?.headers.get('content-type') ?? 'missing'
  const all = [...violations]
  // A person's own endpoint may send JSON lines or plain text, and an A2A agent need not stream.
  if (stream && protocol !== 'sse' && protocol !== 'a2a' && !type.startsWith('text/event-stream'))
    all.push(`The response's content type is ${type}, not text/event-stream.`)
  if (all.length === 0) return [{ topic: 'departure', level: 'ok', text: 'None seen in this run.' }]
  return all.map((text) => ({ topic: 'departure', level: 'fault', text }))
}

export function reportOn(trial: Trial): Report {
  const { protocol, entries, stream } = trial
  const events = entries.filter((entry) => entry.type !== 'frame')
  const exchange = toArray(reduceAll(EMPTY_TRANSCRIPT, events))[0] as Exchange
  const { answer } = judge(exchange)
  const ran = entries.some(({ type }) => type === 'frame')
  return {
    protocol: protocol || undefined,
    endpoint: stream?.url,
    answer: answer?.state === 'final' || answer?.state === 'cut-off' ? answer.turn.text.trim() : undefined,
    findings: [
      aboutProtocol(trial, ran),
      aboutAnswer(exchange, trial),
      ...(ran
        ? [
            aboutStreaming(trial),
            ...(stream ? [aboutCors(trial)] : []),
            aboutUsage(exchange),
            ...aboutDepartures(trial),
          ]
        : []),
    ],
  }
}
