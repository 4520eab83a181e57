import { createContext, useContext } from 'react'
import type { Ask } from '../../transcript/events'
import type { Call, Session } from '../../transcript/model'
import { Table } from '../../transcript/table'
import { type CallStatus, callStatus } from '../../transcript/view'

export type Scope = {
  conversationId: string
  foldKey: string
  /** False once the exchange has ended, or once the call that started this session has a result. */
  live: boolean
  asks: readonly Ask[]
}

/** This context seldom changes, so every row may subscribe to it. */
export const ScopeContext = createContext<Scope>({ conversationId: '', foldKey: '', live: false, asks: [] })

/** This context changes with every delta, so only the rows that hold a sub-agent subscribe to it. */
export const SessionsContext = createContext<Table<Session>>(Table.from())

export function useCallStatus(call: Call): CallStatus {
  const { live, asks } = useContext(ScopeContext)
  return callStatus(
    call,
    live,
    asks.some((ask) => ask.callId === call.id),
  )
}

export function callFoldKey(foldKey: string, call: Call): string {
  return `${foldKey}:${call.order}`
}
