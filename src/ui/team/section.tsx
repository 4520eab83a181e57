import type { ReactElement, ReactNode } from 'react'

export function Section({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-1.5">
      <h3 className="text-small font-semibold">{title}</h3>
      {children}
    </section>
  )
}
