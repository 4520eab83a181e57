import type { AgentEvent } from '../transcript/events'
import { isAcpLog, readAcpLog } from './acp/log-reader'
import { createAnyDecoder, type Readers } from './any-decoder'
import type { WireFrame } from './backend'
import type { Closing } from './decoder'
import { readable } from './error-text'
import { gatewayFailureIn, jsonIn, messageIn, recordOf } from './fields'
import type { Emit, FormatReader } from './format-reader'
import { excerpt } from './http'
import type { StoredSession } from './protocol-module'
import { recognise } from './recognise'
import { isPlainContent } from './sse/meaning'

export type RecordingDecoder = {
  /** Throws on a malformed frame, and can go on afterwards. */
  push(frame: WireFrame): AgentEvent[]
  /** Undefined if no frame was of a known protocol. */
  end(closing: Closing): AgentEvent[] | undefined
}

export function createRecordingDecoder(readers: Readers): RecordingDecoder {
  const decoder = createAnyDecoder(readers, {})
  let failure: string | undefined

  /** Only some of docker-agent's frame types identify it, and a recording may start at any type. */
  function isDockerAgents(frame: WireFrame): boolean {
    if (!('agent_name' in recordOf(jsonIn(frame.data))) && isPlainContent(frame)) return false
    // A frame that is not JSON is damaged, whichever protocol follows.
    if (/^\s*\{/.test(frame.data)) JSON.parse(frame.data)
    try {
      return readers['docker-agent'].createDecoder({}).push(frame).length > 0 || 'agent_name' in JSON.parse(frame.data)
    } catch {
      return false
    }
  }
  function decode(frame: WireFrame): AgentEvent[] {
    try {
      const isDocker = !decoder.hasClue && !recognise(frame) && isDockerAgents(frame)
      return [...(isDocker ? decoder.choose('docker-agent') : []), ...decoder.push(frame)]
    } catch (error) {
      const message = gatewayFailureIn(frame.data)
      if (message === undefined) throw error
      failure ??= message
      return []
    }
  }
  function withFailure(event: AgentEvent): AgentEvent {
    if (event.type !== 'end' || failure === undefined) return event
    const message = failure
    failure = undefined
    return { at: event.at, type: 'end', ...readable({ kind: 'failed', message }) }
  }

  return {
    push: (frame) => decode(frame).map(withFailure),
    end(closing) {
      const { hasClue } = decoder
      const events = decoder.end(undefined, closing).map(withFailure)
      const last = events.at(-1)
      const isError = last?.type === 'end' && last.kind === 'failed'
      return (isError ? last.code !== 'wrong_protocol' : hasClue) ? events : undefined
    },
  }
}

/** For a file of a protocol's messages that is no event stream. */
export function messageLogReader(firstLine: string, emit: Emit): FormatReader | undefined {
  const isA2a = recognise({ data: firstLine })?.protocol === 'a2a' && /"(contextId|messageId)"/.test(firstLine)
  return !isA2a && isAcpLog(firstLine) ? readAcpLog(emit) : undefined
}

/** Whether this line of JSON is a frame, so that the file may hold one on each line. */
export function isFrameLine(data: string): boolean {
  return jsonIn(data) !== undefined && (recognise({ data }) !== undefined || isPlainContent({ data }))
}

/** Describes the JSON if it is an error or a whole reply that a server sent in place of a stream. */
export function plainReplyIn(json: unknown): string | undefined {
  const { error, detail, choices } = recordOf(json)
  if (error || detail)
    return `the server answered with an error: ${excerpt(messageIn(json) ?? JSON.stringify(error ?? detail))}`
  return choices ? 'this is a completion that was not streamed: ask for one with "stream": true' : undefined
}

/** Throws unless `json` is a stored session. docker-agent's reader comes last, since it says what is wrong. */
export function readHistory({ 'docker-agent': dockerAgent, ...others }: Readers, json: unknown): StoredSession {
  for (const reader of Object.values(others)) {
    const session = reader.readSession?.(json)
    if (session) return session
  }
  return dockerAgent.readSession?.(json) as StoredSession
}
