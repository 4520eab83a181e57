import type { MouseEvent } from 'react'

/** For a place where another button can come under the pointer between the two halves of a double click. */
export function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button')) return
  event.preventDefault()
  event.stopPropagation()
}
