import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react'

/** The stream grows while the reader scrolls down, so reaching the very last pixel is too much to ask. */
const NEAR_END_PX = 40

export type Follow = {
  scroller: RefObject<HTMLDivElement | null>
  content: RefObject<HTMLDivElement | null>
  /** The reader has left the end, and there is more below. */
  away: boolean
  follow: () => void
  /** Leaves the end for an element. */
  show: (element: Element) => void
}

/** Keeps the end in view until the reader scrolls up, selects text or opens something. */
export function useFollow(): Follow {
  const scroller = useRef<HTMLDivElement>(null)
  const content = useRef<HTMLDivElement>(null)
  const goTo = useRef((_element?: Element) => {})
  const [away, setAway] = useState(false)

  useLayoutEffect(() => {
    const box = scroller.current
    if (!box || !content.current) return
    let following = true
    let lastTop = 0
    const gap = (): number => box.scrollHeight - box.scrollTop - box.clientHeight
    const selecting = (): boolean => {
      const selection = getSelection()
      return selection !== null && !selection.isCollapsed && box.contains(selection.anchorNode)
    }
    const setFollowing = (value: boolean): void => {
      following = value
      // The browser's own anchoring keeps a reader's place, but would look like a scroll while we follow.
      box.style.overflowAnchor = value ? 'none' : 'auto'
    }

    // Runs on scrolls and on resizes alike, since a resize can come before the event for the reader's scroll.
    const update = (): void => {
      const moved = box.scrollTop - lastTop
      if (moved < 0 && gap() > 1) setFollowing(false)
      else if (!following && gap() <= (moved > 0 ? NEAR_END_PX : 1) && !selecting()) setFollowing(true)
      if (following) box.scrollTop = box.scrollHeight
      lastTop = box.scrollTop
      setAway(!following && gap() > 1)
    }
    goTo.current = (element) => {
      setFollowing(!element)
      element?.scrollIntoView({ block: 'start' })
      lastTop = box.scrollTop
      update()
    }

    const aborter = new AbortController()
    const options = { passive: true, signal: aborter.signal }
    const hold = (condition: unknown): void => {
      if (condition) setFollowing(false)
    }
    box.addEventListener('scroll', () => box.scrollTop !== lastTop && update(), options)
    box.addEventListener('wheel', (event) => hold(event.deltaY < 0 && box.scrollTop > 0), options)
    box.addEventListener('click', (event) => hold((event.target as Element).closest('[aria-expanded]')), options)
    document.addEventListener('selectionchange', () => hold(selecting()), options)
    const observer = new ResizeObserver(update)
    observer.observe(box)
    observer.observe(content.current)
    setFollowing(true)
    return () => {
      aborter.abort()
      observer.disconnect()
    }
  }, [])

  const follow = useCallback(() => goTo.current(), [])
  const show = useCallback((element: Element) => goTo.current(element), [])
  return { scroller, content, away, follow, show }
}
