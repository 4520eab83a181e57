import type { KeyboardEvent } from 'react'

/** Safari ends a composition before the Enter that confirms it, which then shows only in its key code. */
function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === 229
}

export function isEnter(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !isComposing(event)
}

/** For a form's fields: keeps the Enter that confirms a composed word from submitting the form. */
export function holdComposedEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter' && isComposing(event)) event.preventDefault()
}
