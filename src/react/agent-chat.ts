import type { Reply } from '../transcript/events'
import type { ChatExchange } from './exchanges'
import type { SavedConversation } from './options'

/** What `useAgentChat` returns. A component renders again only when a field that it has read changes. */
export type AgentChat<State = unknown> = {
  /** Every exchange so far, oldest first. */
  readonly exchanges: readonly ChatExchange[]
  /** `waiting` means that the last exchange has an open ask. */
  readonly status: 'idle' | 'working' | 'waiting'
  /** AG-UI's shared state, as the agent or `setState` last left it. */
  readonly state: State | undefined
  /** A problem with `storageKey`. A run that fails says so in its exchange's `payload`. */
  readonly error: string | undefined
  /** Starts an exchange. It returns false, and sends nothing, if the text is blank or the status is not `idle`. */
  send: (text: string) => boolean
  /** Ends the open exchange, and aborts its request and its page tools. */
  stop: () => void
  /** Sends the last prompt again, as a new exchange. It returns false if it cannot. */
  retry: () => boolean
  /** Answers an ask. A form's values go in `content`. It rejects if the ask is not open, or the backend refuses the reply. */
  reply: (askId: string, reply: Reply) => Promise<void>
  /** Sets the shared state that the next request sends. */
  setState: (state: State) => void
  /** The conversation as JSON, for `initialConversation`. */
  save: () => SavedConversation
}
