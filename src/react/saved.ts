import { causeOf, type PastExchange } from '../backends/backend'
import type { ClientSide } from '../backends/client-side'
import type { AgentEvent } from '../transcript/events'
import { EMPTY_TRANSCRIPT, type Transcript } from '../transcript/model'
import { reduceAll } from '../transcript/reduce'

/** The content of a `SavedConversation`. A change to this shape needs a higher version and a migration. */
export type ConversationData = {
  version: 1
  /** Absent until the first request. */
  sessionId?: string
  /** The backend made the session, and keeps its history. */
  hasServerSession?: boolean
  events: AgentEvent[]
  /** The adapter's history. */
  past: PastExchange[]
  toolTurns: ClientSide['toolTurns']
  /** The tools that the person has allowed for the rest of the conversation. */
  allowedTools: string[]
  state?: unknown
}

export function emptyConversation(state: unknown): ConversationData {
  return { version: 1, events: [], past: [], toolTurns: [], allowedTools: [], state }
}

/** Takes the object or its JSON, and returns a copy. `source` names where it came from, for the error. */
export function openSaved(saved: unknown, source: string): { data: ConversationData; transcript: Transcript } {
  try {
    const data = JSON.parse(typeof saved === 'string' ? saved : JSON.stringify(saved)) as ConversationData | null
    if (Number(data?.version) > 1) throw new Error('a later release of upshot-chat saved it')
    if (data?.version !== 1 || ![data.events, data.past, data.toolTurns, data.allowedTools].every(Array.isArray))
      throw new Error('it is not a conversation from onSave or save()')
    return { data, transcript: reduceAll(EMPTY_TRANSCRIPT, data.events) }
  } catch (error) {
    throw new Error(`${source} cannot be opened: ${causeOf(error)}.`)
  }
}
