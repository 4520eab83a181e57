import type { LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'

type Props = { label: string; Icon: LucideIcon; on: boolean; onClick: () => void }

/** Its label shows only where the container has room. */
export function Toggle({ label, Icon, on, onClick }: Props): ReactElement {
  return (
    <button
      type="button"
      aria-pressed={on}
      title={label}
      onClick={onClick}
      className="relative flex h-8 shrink-0 items-center gap-1.5 rounded-lg px-2 text-small text-soft hover:bg-shade hover:text-ink aria-pressed:bg-wash aria-pressed:text-accent"
    >
      <Icon />
      <span className="@max-2xl:sr-only">{label}</span>
    </button>
  )
}
