import type { ReactNode } from 'react'
import type { CallKind } from '../../transcript/events'
import type { Call } from '../../transcript/model'
import type { Arguments } from './arguments'

export type ToolView = {
  tools: readonly string[]
  kinds?: readonly CallKind[]
  /** Draws some of the arguments and names them in `uses`; the rest are listed below it. Nothing declines the call. */
  input: (args: Arguments, call: Pick<Call, 'kind'>) => { uses: readonly string[]; node?: ReactNode } | undefined
  /** Draws the result of a call that succeeded. `undefined` leaves it to the default, and `null` shows nothing. */
  output?: (text: string, args: Arguments) => ReactNode
  /** Draws what the call prints, while it runs and however it ends. */
  printed?: (call: Call, running: boolean) => ReactNode
}

const VIEWS = Object.values(import.meta.glob<ToolView>('./views/*.tsx', { eager: true, import: 'view' }))

/** A tool's name says more than its kind. */
export function viewOf(name: string, kind: CallKind | undefined): ToolView | undefined {
  return VIEWS.find(({ tools }) => tools.includes(name)) ?? VIEWS.find(({ kinds }) => kind && kinds?.includes(kind))
}
