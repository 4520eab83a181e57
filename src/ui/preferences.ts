import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export type Preferences = {
  theme: 'system' | 'light' | 'dark'
  /** How much activity is open until the reader chooses: one line, every step, or each step's detail too. */
  activity: 'folded' | 'steps' | 'details'
  /** `auto` sends with a keyboard, and makes a new line on a touch screen. */
  enter: 'auto' | 'send' | 'newline'
  singleKeys: boolean
  notices: boolean
  sound: boolean
}

const NAME = 'upshot.preferences'
const DEFAULTS: Preferences = {
  theme: 'system',
  activity: 'folded',
  enter: 'auto',
  singleKeys: true,
  notices: false,
  sound: false,
}

/** The preferences are stored in the browser, and shared by all its tabs. */
export const usePreferences = create<Preferences>()(persist(() => DEFAULTS, { name: NAME }))

addEventListener('storage', ({ key }) => key === NAME && void usePreferences.persist.rehydrate())
