import { useEffect } from 'react'
import { usePreferences } from '../preferences'
import { ALL_COMMANDS } from './catalog'
import { isTextField, keysOf } from './keys'
import { useRunnable } from './registry'

function onKeyDown(event: KeyboardEvent): void {
  const keys = keysOf(event)
  if (!keys || event.defaultPrevented || document.querySelector('dialog[open]')) return
  if (!keys.startsWith('Mod+') && (isTextField(event.target) || !usePreferences.getState().singleKeys)) return
  const id = ALL_COMMANDS.find(([, command]) => command.keys === keys)?.[0]
  const run = id && useRunnable.getState()[id]
  if (!run) return
  event.preventDefault()
  run(event)
}

export function useShortcuts(): void {
  useEffect(() => {
    addEventListener('keydown', onKeyDown)
    return () => removeEventListener('keydown', onKeyDown)
  }, [])
}
