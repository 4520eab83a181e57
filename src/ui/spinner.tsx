import { CircleDotDashed, LoaderCircle } from 'lucide-react'
import { memo } from 'react'

/**
 * The wrapper turns, not the drawing, so that the animation stays off the main thread. It is `still` wherever it would
 * move beside text that is being read, which is also when each frame that it asks for costs most.
 */
export const Spinner = memo(function Spinner({ still }: { still?: boolean }) {
  return (
    <span className={`inline-flex shrink-0 text-accent ${still ? '' : 'motion-safe:animate-spin'}`}>
      {still ? <CircleDotDashed /> : <LoaderCircle />}
    </span>
  )
})
