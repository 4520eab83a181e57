import type { AgentEvent, EventBody } from '../../transcript/events'
import { parseJson } from '../../transcript/limits'
import { causeOf, withFrame } from '../backend'
import type { Emit, FormatReader } from '../format-reader'
import { LogDecoder } from './log-decoder'

const untimed = (events: EventBody[]): AgentEvent[] => events.map((event) => ({ at: 0, ...event }))

export function isAcpLog(firstLine: string): boolean {
  return (
    firstLine.startsWith('{') &&
    /"dir": ?"(client->agent|agent->client)"|"method": ?"(initialize|session\/\w+)"/.test(firstLine)
  )
}

/** JSON-RPC messages of the Agent Client Protocol, one a line, bare or as `{dir, msg}`. */
export function readAcpLog(emit: Emit): FormatReader {
  const decoder = new LogDecoder()
  return {
    line(text, number) {
      if (text.trim() === '') return
      try {
        const { cwd } = decoder
        const events = untimed(decoder.push(parseJson(text)))
        if (decoder.cwd !== cwd) emit({ type: 'context', cwd: decoder.cwd })
        for (const entry of withFrame({ data: text }, 0, events)) emit(entry)
      } catch (error) {
        emit({ type: 'frame', at: 0, data: text })
        emit({ type: 'fault', line: number, message: `this line of the ACP log cannot be read (${causeOf(error)})` })
      }
    },
    end() {
      for (const event of untimed(decoder.end())) emit(event)
    },
  }
}
