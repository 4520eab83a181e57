import type { LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'

type Props = { label: string; Icon: LucideIcon; on: boolean; onClick: () => void }

/** The label shows only where the container has room. */
export function Toggle({ label, Icon, on, onClick }: Props): ReactElement {
  return (
    <button
      type="button"
      aria-pressed={on}
      title={label}
      onClick={onClick}
      className="header-button aria-pressed:bg-wash aria-pressed:text-accent"
    >
      <Icon />
      <span className="@max-2xl:sr-only">{label}</span>
    </button>
  )
}
