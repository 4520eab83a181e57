import { ArrowUpRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { ThemeButton } from './theme-button'

export function Brand(): ReactElement {
  return (
    <div className="flex items-center gap-2 py-1 ps-4.5 pe-3 text-base font-semibold">
      <ArrowUpRight className="size-4 text-accent" strokeWidth={3} />
      <span className="grow">Upshot</span>
      <ThemeButton />
    </div>
  )
}
