import type { CSSProperties } from 'react'
import type { Views } from '../ui/views/view-types'

/** The props that `Chat` and every part take. */
export type LookProps = {
  /** Components that draw tool calls, data parts and AG-UI activity, by name. */
  views?: Views
  /** How much activity is open at first: one line, every step, or each step's detail too. */
  activity?: 'folded' | 'steps' | 'details'
  /** What Enter does. `auto` sends with a keyboard, and makes a new line on a touch screen. */
  enter?: 'auto' | 'send' | 'newline'
  /** By default the chat follows the `color-scheme` of the element around it. */
  theme?: 'light' | 'dark' | 'system'
  /** For the outer element. */
  className?: string
  /** For the outer element. */
  style?: CSSProperties
}
