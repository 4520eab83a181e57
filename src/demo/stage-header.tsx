import { Menu } from 'lucide-react'
import { type ReactElement, type ReactNode } from 'react'
import { useTitle } from '../ui/attention/use-title'

export function StageHeader({
  title,
  onMenu,
  children,
}: {
  title: string
  onMenu: () => void
  children?: ReactNode
}): ReactElement {
  useTitle('page', title)
  return (
    <header className="flex h-12 shrink-0 items-center gap-1 border-b border-line px-2.5 md:ps-5">
      <button type="button" aria-label="Stories" className="icon-button md:hidden" onClick={onMenu}>
        <Menu className="size-4.5" />
      </button>
      <h1 className="grow truncate font-semibold">{title}</h1>
      {children}
    </header>
  )
}
