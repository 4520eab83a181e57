import { Check, Copy, X } from 'lucide-react'
import { type ReactElement, useEffect, useState } from 'react'

const ICONS = { ready: Copy, copied: Check, refused: X }
const REPORTS = { ready: '', copied: 'Copied', refused: 'The browser refused to copy' }

/** `text` is a function so that a streaming text is read on the click, not on each render. */
export function CopyButton({ label, text }: { label: string; text: () => string }): ReactElement {
  const [state, setState] = useState<keyof typeof ICONS>('ready')
  useEffect(() => {
    if (state === 'ready') return
    const timer = setTimeout(() => setState('ready'), 2000)
    return () => clearTimeout(timer)
  }, [state])

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text())
      setState('copied')
    } catch {
      setState('refused')
    }
  }

  const Icon = ICONS[state]
  return (
    <button
      type="button"
      className={state === 'ready' ? 'icon-button' : 'icon-button relative'}
      aria-label={label}
      title={REPORTS[state] || label}
      onClick={copy}
    >
      <Icon />
      {/* A positioned box costs the browser in every frame, and a long answer has many of these buttons. */}
      <span role="status" className={state === 'ready' ? 'contents' : 'sr-only'}>
        {REPORTS[state]}
      </span>
    </button>
  )
}
