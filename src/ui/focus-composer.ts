export const COMPOSER_ID = 'message'

/** It waits a frame, since a dialog that is closing first gives the focus back to what opened it. */
export function focusComposer(): void {
  document.getElementById(COMPOSER_ID)?.focus()
  requestAnimationFrame(
    () => document.activeElement?.matches('input, textarea, select') || document.getElementById(COMPOSER_ID)?.focus(),
  )
}
