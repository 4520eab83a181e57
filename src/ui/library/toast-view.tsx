import { X } from 'lucide-react'
import { type ReactElement, useEffect, useRef } from 'react'
import { runCommand } from '../commands/registry'
import { showToast, type Toast } from '../toast'
import { useFocus } from '../use-focus'

const BRIEF_MS = 4000
const LONG_MS = 20_000

export function ToastView({ toast }: { toast: Toast }): ReactElement {
  const { focusComposer } = useFocus()
  const box = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const leave = (): unknown => box.current?.matches(':hover, :focus-within') || showToast()
    const timer = setInterval(leave, toast.brief ? BRIEF_MS : LONG_MS)
    return () => clearInterval(timer)
  }, [toast])
  return (
    <div
      ref={box}
      className="pointer-events-auto flex min-h-11 items-center gap-3 rounded-xl border border-line bg-card px-4 py-1.5 shadow-lg"
    >
      <span className="min-w-0 wrap-anywhere">{toast.text}</span>
      {toast.offersUndo && (
        <button type="button" className="button" onClick={() => runCommand('undo')}>
          Undo
        </button>
      )}
      {!toast.brief && (
        <button
          type="button"
          aria-label="Dismiss"
          className="icon-button -ms-1.5 -me-2"
          onClick={() => {
            showToast()
            focusComposer()
          }}
        >
          <X />
        </button>
      )}
    </div>
  )
}
