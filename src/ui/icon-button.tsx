import type { LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'

type Props = { label: string; Icon: LucideIcon; className?: string; onClick: (() => void) | false }

/** An inactive button stays focusable, so that it keeps the focus when its own click disables it. */
export function IconButton({ label, Icon, className = '', onClick }: Props): ReactElement {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-disabled={!onClick || undefined}
      className={`icon-button aria-disabled:opacity-35 ${className}`}
      onClick={onClick || undefined}
    >
      <Icon />
    </button>
  )
}
