import { createParser } from 'eventsource-parser'
import type { Readers } from '../../backends/any-decoder'
import { causeOf, type WireFrame, withFrame } from '../../backends/backend'
import { closingOf, errorLineData, frameOf } from '../../backends/event-stream'
import { gatewayFailureIn } from '../../backends/fields'
import type { Emit, FileItem, FormatReader } from '../../backends/format-reader'
import { excerpt } from '../../backends/http'
import { createRecordingDecoder, isFrameLine, plainReplyIn, readHistory } from '../../backends/recorded'
import { LIMITS, MB } from '../../transcript/limits'
import { isEntry, parseHeader } from '../storage/log-format'
import { LineReader } from '../storage/log-lines'
import { findJsonFault } from './json-fault'

const fault = (line: number, what: string, error: unknown): FileItem => ({
  type: 'fault',
  line,
  message: `${what} (${causeOf(error)})`,
})

/** A response body, with or without the headers that `curl -i` puts above it. */
export function readStream(emit: Emit, firstLine: number, readers: Readers): FormatReader {
  const decoder = createRecordingDecoder(readers)
  let [firstData, lastLine] = ['', '']
  let frames = 0
  let faults = 0
  let current = 0
  let isNamed = false
  let frameStart: number | undefined
  function onFrame(frame: WireFrame): void {
    firstData ||= frame.data.trim()
    try {
      const events = decoder.push(frame)
      if (events.length === 0 && frame.data.trim() === '') return
      for (const entry of withFrame(frame, events[0]?.at ?? 0, events)) emit(entry)
      frames++
    } catch (error) {
      faults++
      emit({ type: 'frame', at: 0, ...frame })
      emit(fault(frameStart ?? current, 'this frame cannot be read', error))
    }
  }
  const parser = createParser({
    onEvent: (event) => onFrame(frameOf(event)),
    onError({ field, value, line = '' }) {
      if (field === 'error') return onFrame({ data: errorLineData(value) })
      if (gatewayFailureIn(line) !== undefined) return onFrame({ data: line })
      faults++
      emit({
        type: 'fault',
        line: current,
        message: 'this line is not part of an event stream: it should start with "data:"',
      })
    },
  })
  return {
    line(text, number) {
      current = number
      lastLine = text
      const blank = text.trim() === ''
      // An editor may strip the blank lines. A line that opens an object starts a frame, as indented JSON never does.
      // A second name starts one too, where the names come first.
      if (frameStart !== undefined && (/^data: ?[{[]+"/.test(text) || (isNamed && text.startsWith('event:')))) {
        isNamed = false
        parser.feed('\n')
        frameStart = undefined
      }
      if (text.startsWith('data')) frameStart ??= number
      parser.feed(blank ? '\n' : `${text}\n`)
      if (blank) frameStart = undefined
      isNamed = !blank && (isNamed || text.startsWith('event:'))
    },
    end(isBroken) {
      const before = frames + faults
      parser.feed('\n')
      const events = decoder.end(isBroken ? 'broken' : closingOf(lastLine, frames + faults > before))
      if (events) for (const event of events) emit(event)
      else if (frames > 0 || faults === 0)
        emit({
          type: 'fault',
          line: firstLine,
          message: `this stream holds no events of a protocol that Upshot reads${firstData && ` (its first frame is ${excerpt(firstData, 120)})`}`,
        })
    },
  }
}

export function readLog(emit: Emit, firstLine: number): FormatReader {
  const lines = new LineReader()
  let refused = false
  return {
    line(text, number) {
      if (refused) return
      try {
        if (number === firstLine) {
          const { cwd, sessionId } = parseHeader(text)
          return emit({ type: 'context', cwd, sessionId })
        }
        const record = lines.read(text)
        if (record && isEntry(record)) emit(record)
      } catch (error) {
        refused = number === firstLine
        emit(fault(number, 'this line of the log cannot be read', error))
      }
    },
    end() {},
  }
}

function readJsonLines(stream: FormatReader, lines: readonly string[], firstLine: number, isBroken?: boolean): void {
  for (const [index, text] of lines.entries()) {
    stream.line(`data: ${text}`, firstLine + index)
    stream.line('', firstLine + index)
  }
  stream.end(isBroken)
}

export function readDocument(emit: Emit, firstLine: number, readers: Readers): FormatReader {
  const lines: string[] = []
  let length = 0
  return {
    line(text) {
      length += text.length + 1
      if (length <= LIMITS.documentMB * MB) lines.push(text)
    },
    end(isBroken) {
      if (length > LIMITS.documentMB * MB)
        return emit(fault(firstLine, 'this JSON is too large', `the limit is ${LIMITS.documentMB} MB`))
      const text = lines.join('\n').trimEnd()
      let json: unknown
      try {
        json = JSON.parse(text)
      } catch {
        // A server has written its error into a stream as a bare line.
        const [first = ''] = lines
        const refusal = gatewayFailureIn(first) !== undefined && plainReplyIn(JSON.parse(first))
        if (refusal) return emit({ type: 'fault', line: firstLine, message: refusal })
        if (isFrameLine(first)) return readJsonLines(readStream(emit, firstLine, readers), lines, firstLine, isBroken)
        const { line, problem } = findJsonFault(text)
        return emit(fault(firstLine + line, 'this is not valid JSON', problem))
      }
      const message = plainReplyIn(json)
      if (message) return emit({ type: 'fault', line: firstLine, message })
      try {
        const { events, ...context } = readHistory(readers, json)
        emit({ type: 'context', ...context })
        for (const event of events) emit(event)
      } catch (error) {
        emit(fault(firstLine, 'this JSON is not a stored docker-agent session', error))
      }
    },
  }
}
