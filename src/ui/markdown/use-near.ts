import { type RefObject, useEffect, useState } from 'react'

// `scrollMargin` does for a scrolling ancestor what `rootMargin` does for the window.
const REACH = { rootMargin: '600px', scrollMargin: '600px' }

/** Whether the element has ever come near the visible part of the page. */
export function useNear(element: RefObject<Element | null>, wanted: boolean): boolean {
  const [near, setNear] = useState(false)
  useEffect(() => {
    if (near || !wanted || !element.current || typeof IntersectionObserver === 'undefined') return
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) setNear(true)
    }, REACH)
    observer.observe(element.current)
    return () => observer.disconnect()
  }, [element, near, wanted])
  return near
}
