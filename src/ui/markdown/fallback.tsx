import type { ReactElement, ReactNode } from 'react'
import { Boundary } from '../boundary'

/** Shows plain text in place of children that throw, and tries again when they change. */
export function Fallback({ text, children }: { text: () => string; children: ReactNode }): ReactElement {
  const plain = (): ReactElement => (
    <p className="md-plain" dir="auto">
      {text()}
    </p>
  )
  return (
    <Boundary fallback={plain} retryOn={children}>
      {children}
    </Boundary>
  )
}
