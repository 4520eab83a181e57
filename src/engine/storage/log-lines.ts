import type { AgentEvent } from '../../transcript/events'
import { mergeDeltas } from '../../transcript/merge-deltas'
import { isEvent, type LogRecord, parseRecord } from './log-format'

/*
 * A streamed text is written twenty times a second, and a whole event would be ten times the size of its words. So an
 * event that only goes on from the line before is written as [milliseconds since that line, "the delta"].
 */

const deltaOf = (event: AgentEvent): string | undefined =>
  event.type === 'call' ? event.argsDelta : 'delta' in event ? event.delta : undefined

function continued(last: AgentEvent, ms: number, delta: string): AgentEvent {
  return { ...last, at: last.at + ms, [last.type === 'call' ? 'argsDelta' : 'delta']: delta }
}

/** Writes one log's records, in order. */
export class LineWriter {
  private last?: AgentEvent

  write(record: LogRecord): string {
    const { last } = this
    const event = isEvent(record) ? record : undefined
    this.last = event
    const line = JSON.stringify(record)
    const delta = event && last && mergeDeltas(last, event) && deltaOf(event)
    if (!event || !last || !delta) return `${line}\n`
    const isSame = JSON.stringify(continued(last, event.at - last.at, delta)) === line
    return `${isSame ? JSON.stringify([event.at - last.at, delta]) : line}\n`
  }
}

/** Reads one log's lines after its header, in order. */
export class LineReader {
  private last?: AgentEvent

  /** Nothing for a blank line or an unknown type. Throws on a damaged line, and can go on afterwards. */
  read(line: string): LogRecord | undefined {
    const record = line.startsWith('[') ? this.readDelta(line) : parseRecord(line)
    if (record) this.last = isEvent(record) && deltaOf(record) !== undefined ? record : undefined
    return record
  }

  private readDelta(line: string): AgentEvent {
    const [ms, delta] = JSON.parse(line) as unknown[]
    if (!this.last || typeof ms !== 'number' || typeof delta !== 'string') throw new Error('it continues no event')
    return continued(this.last, ms, delta)
  }
}
