import { create } from 'zustand'
import type { SearchPlace } from '../../engine/api/contract'

/** What to look for in a conversation, and where to start. */
export type FindRequest = { id: string; text?: string; index?: number; place?: SearchPlace }

/** A search leaves its request here, for the log that is about to open. */
export const useFindRequest = create<{ request?: FindRequest }>(() => ({}))
