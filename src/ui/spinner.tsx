import { LoaderCircle } from 'lucide-react'
import type { ReactElement } from 'react'

/** The wrapper turns, not the drawing, so that the animation stays off the main thread. */
export function Spinner(): ReactElement {
  return (
    <span className="inline-flex shrink-0 text-accent motion-safe:animate-spin">
      <LoaderCircle />
    </span>
  )
}
