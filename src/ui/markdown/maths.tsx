import { lazy, type ReactElement, Suspense } from 'react'
import { Boundary } from '../boundary'
import type { MathsProps } from './formula'

const Formula = lazy(async () => ({ default: (await import('./formula')).Formula }))

/** The source is shown while KaTeX loads, and if it fails to load. */
export function Maths(props: MathsProps): ReactElement {
  return (
    <Boundary fallback={() => props.source}>
      <Suspense fallback={props.source}>
        <Formula {...props} />
      </Suspense>
    </Boundary>
  )
}
