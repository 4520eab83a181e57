import type { AgentEvent } from '../transcript/events'
import { isAcpLog, readAcpLog } from './acp/log-reader'
import { AgUiDecoder } from './ag-ui/decoder'
import { AiSdkDecoder } from './ai-sdk/decoder'
import type { StreamDecoder } from './decoder'
import { HistoryWriter } from './docker-agent/history'
import { createStreamDecoder } from './docker-agent/stream-decoder'
import { History } from './docker-agent/wire'
import { readable } from './error-text'
import { gatewayFailureIn, messageIn, recordOf } from './fields'
import type { Emit, FormatReader } from './format-reader'
import { excerpt } from './http'
import { OpenAiDecoder } from './openai/decoder'
import type { Protocol } from './protocols'
import { recognise } from './recognise'
import { validate } from './validate'

const ROLES = new Set(['user', 'assistant', 'tool', 'system'])

export type RecordingDecoder = {
  /** Throws on a malformed frame, and can go on afterwards. */
  push(data: string): AgentEvent[]
  /** Nothing if no frame was of a known protocol. */
  end(): AgentEvent[] | undefined
}

const DECODERS: Record<Exclude<Protocol, 'docker-agent'>, () => StreamDecoder> = {
  'ag-ui': () => new AgUiDecoder({}),
  'ai-sdk': () => new AiSdkDecoder({}),
  openai: () => new OpenAiDecoder({}),
}

/** The first frame that tells chooses the protocol. docker-agent has the most kinds of frame, so it reads any before that. */
export function createRecordingDecoder(): RecordingDecoder {
  let decoder = createStreamDecoder()
  let recognised = false
  let failure: string | undefined

  function decode(data: string): AgentEvent[] {
    try {
      return decoder.push(data)
    } catch (error) {
      const message = gatewayFailureIn(data)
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
    push(data) {
      const found = recognised ? undefined : (recognise(data) ?? (/^\s*\{\s*"error"/.test(data) ? 'openai' : undefined))
      if (found && found !== 'docker-agent') decoder = DECODERS[found]()
      recognised ||= found !== undefined && found !== 'docker-agent'
      const events = decode(data).map(withFailure)
      recognised ||= events.length > 0
      return events
    },
    end: () => (recognised ? decoder.end().map(withFailure) : undefined),
  }
}

/** For a file of a protocol's messages that is no event stream. */
export function messageLogReader(firstLine: string, emit: Emit): FormatReader | undefined {
  return isAcpLog(firstLine) ? readAcpLog(emit) : undefined
}

/** What a server sent in place of a stream, if this is that. */
export function plainReplyIn(json: unknown): string | undefined {
  const { error, detail, choices } = recordOf(json)
  if (error || detail)
    return `the server answered with an error: ${excerpt(messageIn(json) ?? JSON.stringify(error ?? detail))}`
  return choices ? 'this is a completion that was not streamed: ask for one with "stream": true' : undefined
}

/** Throws unless `json` is a stored session. */
export function readHistory(json: unknown): { events: AgentEvent[]; sessionId: string; cwd?: string } {
  const { id, messages, working_dir } = validate(History, json)
  // An empty session has no `messages`, and an id alone could be anything's.
  if (!['messages', 'tools_approved'].some((key) => key in (json as object))) throw new Error('"messages" is missing')
  const odd = messages.findIndex(({ message }) => !ROLES.has(message.role))
  if (odd >= 0) throw new Error(`"messages.${odd}.message.role" is none of ${[...ROLES].join(', ')}`)
  return { events: new HistoryWriter().exchanges(id, messages).events, sessionId: id, cwd: working_dir || undefined }
}
