import { createContext } from 'react'
import type { Attachment } from '../../transcript/events'

export type Rewind = {
  /** Whether the backend can fork. Without that, only the first prompt can be edited, by starting a new session. */
  forks: boolean
  /** Opens a new conversation that ends before the exchange at `index`, with this message sent or ready to be. */
  to: (index: number, message: { text: string; files?: readonly Attachment[]; sends: boolean }) => Promise<void>
}

/** Undefined where a conversation is read-only. */
export const RewindContext = createContext<Rewind | undefined>(undefined)
