import type { KeyboardEvent } from 'react'
import type { Display } from './environment'

/** Safari ends a composition before the Enter that confirms it, which then shows only in its key code. */
function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === 229
}

export function isEnter(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !isComposing(event)
}

/** Whether this key sends a message. With Ctrl or ⌘, Enter always does. */
export function isSend(event: KeyboardEvent, enter: Display['enter']): boolean {
  const sends = enter === 'auto' ? !matchMedia('(pointer: coarse)').matches : enter === 'send'
  return isEnter(event) && (sends || event.ctrlKey || event.metaKey)
}

/** For a form's fields: keeps the Enter that confirms a composed word from submitting the form. */
export function holdComposedEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter' && isComposing(event)) event.preventDefault()
}
