import { type RefObject, useLayoutEffect, useMemo, useRef } from 'react'
import { useChatView } from '../chat/view'

/** Moves the focus within this chat. */
export function useFocus(): { focusComposer: () => void; focusLog: () => void } {
  const { elements } = useChatView()
  return useMemo(
    () => ({
      focusComposer() {
        const focus = (): void => elements.get('composer')?.focus()
        focus()
        // A dialog that is closing gives the focus back to what opened it, so this tries again after a frame.
        requestAnimationFrame(
          () => document.activeElement?.matches('input, textarea, [role=combobox], [role=listbox]') || focus(),
        )
      },
      focusLog: () => elements.get('log')?.focus(),
    }),
    [elements],
  )
}

/**
 * A ref for an element that can unmount while it holds the focus. The focus then goes to the log, so that the rest of
 * a half-typed secret cannot land in the composer. With `toComposer`, the focus of a matching descendant goes there.
 */
export function useFocusRescue<Part extends HTMLElement>(toComposer?: string): RefObject<Part | null> {
  const { focusComposer, focusLog } = useFocus()
  const ref = useRef<Part>(null)
  useLayoutEffect(() => {
    const part = ref.current
    return () => {
      const focused = document.activeElement
      if (!part?.contains(focused)) return
      if (toComposer && focused?.matches(toComposer)) focusComposer()
      else focusLog()
    }
  }, [toComposer, focusComposer, focusLog])
  return ref
}
