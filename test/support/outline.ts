import { readFile } from '../../src/engine/files/read-file'
import { judge } from '../../src/transcript/answer'
import { toArray } from '../../src/transcript/list'
import { EMPTY_TRANSCRIPT } from '../../src/transcript/model'
import { reduceAll } from '../../src/transcript/reduce'
import { stopPayload } from '../../src/transcript/stop-payload'
import { straysOf } from '../../src/transcript/view'

export const fold = (events) => toArray(reduceAll(EMPTY_TRANSCRIPT, events))

export const payloadsOf = (exchanges) => exchanges.flatMap((exchange) => stopPayload(exchange, { cwd: '/' }) ?? [])

/** Reads a file that arrives in the given pieces. */
export async function read(...pieces) {
  const chunks = ReadableStream.from(
    pieces.map((piece) => (typeof piece === 'string' ? new TextEncoder().encode(piece) : piece)),
  )
  const items = []
  for await (const batch of readFile(chunks)) items.push(...batch)
  const events = items.filter(({ type }) => !['fault', 'context', 'frame'].includes(type))
  return { items, events, exchanges: fold(events), faults: items.filter(({ type }) => type === 'fault') }
}

/** An exchange on one line: `"narration" tool:outcome[child's work] => state "answer"`. */
export function outline(exchange) {
  const { answer, ending } = judge(exchange)
  const work = (session) =>
    toArray(session?.steps ?? EMPTY_TRANSCRIPT)
      .flatMap((step) => {
        if (step.kind !== 'turn') return `(${step.kind})`
        const calls = toArray(step.calls).map(
          (call) =>
            `${call.name}:${call.result?.outcome ?? 'open'}${call.children.map((id) => `[${work(exchange.sessions.get(id))}]`).join('')}`,
        )
        return step.text && step !== answer?.turn ? [`"${step.text}"`, ...calls] : calls
      })
      .join(' ')
  const strays = straysOf(exchange).map((session) => `stray[${work(session)}]`)
  const result = answer ? `${answer.state} "${answer.turn.text}"` : (ending?.reason ?? 'nothing')
  return [work(exchange.sessions.get(exchange.rootId)), ...strays, '=>', result].join(' ').trim()
}
