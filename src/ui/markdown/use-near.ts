import { type RefObject, useEffect, useState } from 'react'
import { afterRush, paceOfText } from './highlight/pace'

// `scrollMargin` does for a scrolling ancestor what `rootMargin` does for the window.
const REACH = { rootMargin: '600px', scrollMargin: '600px' }

/** Whether the element has ever come near the visible part of the page. What a delta has just added is taken to be. */
export function useNear(element: RefObject<Element | null>, wanted: boolean, isGrowing: boolean): boolean {
  const [near, setNear] = useState(() => isGrowing && paceOfText() === 'flowing')
  useEffect(() => {
    if (near || !wanted || !element.current || typeof IntersectionObserver === 'undefined') return
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) setNear(true)
    }, REACH)
    const target = element.current
    const cancel = afterRush(() => observer.observe(target))
    return () => {
      cancel()
      observer.disconnect()
    }
  }, [element, near, wanted])
  return near
}
