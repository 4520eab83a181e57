import { createContext } from 'react'

/** What the review shows first. Without an `exchange`, which counts from 1, it is the whole conversation. */
export type ReviewTarget = { exchange?: number; path?: string }

/** Opens the review. It is undefined where the engine cannot see the conversation's folder. */
export const ReviewContext = createContext<((target: ReviewTarget) => void) | undefined>(undefined)
