import type { MouseEvent } from 'react'

const DOUBLE_CLICK_MS = 600
let choiceAt = Number.NEGATIVE_INFINITY

/**
 * Ignores the second click of a double click, for places where another button can move under the pointer in between.
 * A phone counts two quick taps as one double click even when they are well apart, as a choice and Submit are.
 */
export function dropSecondClick(event: MouseEvent): void {
  const target = event.target as Element
  if (target.matches('input')) choiceAt = event.timeStamp
  if (event.detail < 2 || !target.closest('button') || event.timeStamp - choiceAt < DOUBLE_CLICK_MS) return
  event.preventDefault()
  event.stopPropagation()
}
