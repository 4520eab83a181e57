import type { ReactNode } from 'react'
import type { CallKind } from '../../transcript/events'
import type { Call } from '../../transcript/model'
import type { Arguments } from './arguments'

export type ToolView = {
  tools: readonly string[]
  kinds?: readonly CallKind[]
  /** Draws some arguments and names them in `uses`. The others are listed below. Returning undefined declines the call. */
  input: (args: Arguments, call: Pick<Call, 'kind'>) => { uses: readonly string[]; node?: ReactNode } | undefined
  /** Draws the result of a call that succeeded. `undefined` leaves it to the default, and `null` shows nothing. */
  output?: (text: string, args: Arguments) => ReactNode
  /** Draws what the call prints, while it runs and however it ends. */
  printed?: (call: Call, running: boolean) => ReactNode
}

const VIEWS = Object.values(import.meta.glob<ToolView>('./views/*.tsx', { eager: true, import: 'view' }))

/** A view for the tool's name is preferred to a view for its kind. */
export function viewOf(name: string, kind: CallKind | undefined): ToolView | undefined {
  return VIEWS.find(({ tools }) => tools.includes(name)) ?? VIEWS.find(({ kinds }) => kind && kinds?.includes(kind))
}
