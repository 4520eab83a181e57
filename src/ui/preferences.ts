import { create } from 'zustand'
import { persist } from 'zustand/middleware'

import type { Display } from './environment'

export type Preferences = Display & {
  theme: 'system' | 'light' | 'dark'
  groups: 'date' | 'project'
  singleKeys: boolean
  notices: boolean
  sound: boolean
}

const NAME = 'upshot.preferences'
const DEFAULTS: Preferences = {
  theme: 'system',
  activity: 'folded',
  enter: 'auto',
  groups: 'date',
  singleKeys: true,
  notices: false,
  sound: false,
}

/** The preferences are stored in the browser, and shared by all its tabs. */
export const usePreferences = create<Preferences>()(persist(() => DEFAULTS, { name: NAME }))

addEventListener('storage', ({ key }) => key === NAME && void usePreferences.persist.rehydrate())
