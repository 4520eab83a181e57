import { X } from 'lucide-react'
import { type ReactElement, useEffect } from 'react'
import { UNDO_MS } from '../../transcript/limits'
import { useCommand } from '../commands/registry'
import { focusComposer } from '../composer/focus-composer'
import { showToast, type Toast } from './toast'

const BRIEF_MS = 4000

export function ToastView({ toast }: { toast: Toast }): ReactElement {
  useCommand('undo', toast.undo)
  useEffect(() => {
    const timer = setTimeout(() => showToast(), toast.brief ? BRIEF_MS : UNDO_MS)
    return () => clearTimeout(timer)
  }, [toast])
  return (
    <div className="pointer-events-auto flex min-h-11 items-center gap-3 rounded-xl border border-line bg-card px-4 py-1.5 shadow-lg">
      <span className="min-w-0 wrap-anywhere">{toast.text}</span>
      {toast.undo && (
        <button type="button" className="button" onClick={toast.undo}>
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
