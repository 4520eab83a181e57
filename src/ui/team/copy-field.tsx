import type { ReactElement } from 'react'
import { CopyButton } from '../copy-button'

export function CopyField({ label, text }: { label: string; text: string }): ReactElement {
  return (
    <div className="flex items-center gap-2">
      <input
        readOnly
        aria-label={label}
        value={text}
        onFocus={({ target }) => target.select()}
        className="field font-mono text-code"
      />
      <CopyButton label={`Copy the ${label.toLowerCase()}`} text={() => text} />
    </div>
  )
}
