import { ArrowUpRight } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { ThemeButton } from './theme-button'

export function Brand({ children }: { children?: ReactNode }): ReactElement {
  return (
    <div className="flex items-center py-1 ps-4.5 pe-3 text-base font-semibold">
      <ArrowUpRight className="size-4 text-accent" strokeWidth={3} />
      <span className="ms-2 grow">Upshot</span>
      {children}
      <ThemeButton />
    </div>
  )
}
