import type { MouseEvent } from 'react'

/** Ignores the second click of a double click, for places where another button can move under the pointer in between. */
export function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button')) return
  event.preventDefault()
  event.stopPropagation()
}
