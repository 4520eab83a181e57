import type { ReactElement, ReactNode } from 'react'

/** The box is focusable, so that a keyboard can scroll it. */
export function ScrollBox({
  label,
  className,
  children,
}: {
  label: string
  className: string
  children: ReactNode
}): ReactElement {
  return (
    <div role="group" aria-label={label} tabIndex={0} className={`overflow-y-auto -outline-offset-2 ${className}`}>
      {children}
    </div>
  )
}
