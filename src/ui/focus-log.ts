export function focusLog(): void {
  document.querySelector<HTMLElement>('[data-log]')?.focus()
}

/** A ref for a part that can go while it has the focus. The message would be the wrong heir of a half-typed secret. */
export function leavesFocusToLog(part: HTMLElement | null): () => void {
  return () => {
    if (part?.contains(document.activeElement)) focusLog()
  }
}
