import { type ComponentType, createContext, type ReactNode, useContext } from 'react'
import type { Answer } from '../engine/api/contract'
import type { Ask, HookReport } from '../transcript/events'
import type { Exchange } from '../transcript/model'
import type { Scroller } from './scrolling/scroller'

export type Display = {
  /** How much activity is open until the reader chooses: one line, every step, or each step's detail too. */
  activity: 'folded' | 'steps' | 'details'
  /** `auto` sends with a keyboard, and makes a new line on a touch screen. */
  enter: 'auto' | 'send' | 'newline'
}

/** `behind` counts the asks that wait after this one. */
export type AskCardProps = { id: string; ask: Ask; behind: number }

/** `exchange` counts from 1. `children` are the files that its tools edited. */
export type ChangesProps = { id: string; exchange: number; children: ReactNode }

export type RetryProps = { id: string; index: number; prompt: NonNullable<Exchange['prompt']>; editOnly: boolean }

/**
 * What the chat's components get from the application around them, which is our page or the React library.
 * Anything that needs the engine, the router, browser storage or global keys comes through here.
 */
export type Environment = Display & {
  reply: (id: string, askId: string, reply: Answer) => Promise<void>
  /** Reads an attachment or a large picture, as base64. */
  loadBlob: (id: string, blobId: string) => Promise<string>
  AskCard: ComponentType<AskCardProps>
  Retry: ComponentType<RetryProps>
  /** `isPartial` is true while some exchanges are not mounted. */
  LogTools?: ComponentType<{ id: string; size: number; scroller: Scroller; isPartial: boolean }>
  ExchangeLink?: ComponentType<{ id: string; index: number }>
  Changes?: ComponentType<ChangesProps>
  AskKeys?: ComponentType<{ approve: () => void; reject: () => void }>
  AllowEveryTool?: ComponentType
  HookChips?: ComponentType<{ id: string; exchange: number; checks: readonly HookReport[] }>
  HookNotices?: ComponentType<{ hooks: readonly HookReport[]; isLast: boolean }>
}

export const EnvironmentContext = createContext<Environment | undefined>(undefined)

export function useEnvironment(): Environment {
  const environment = useContext(EnvironmentContext)
  if (!environment) throw new Error('This component must be rendered inside a chat.')
  return environment
}
