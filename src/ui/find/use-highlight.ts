import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { useChatView } from '../../chat/view'
import type { Scroller } from '../scrolling/scroller'
import { elementOfPassage, findIn, locate } from './locate'
import type { Match } from './matches'

function paint(name: string, ranges: readonly Range[], priority = 0): void {
  if (typeof Highlight !== 'undefined') CSS.highlights.set(name, Object.assign(new Highlight(...ranges), { priority }))
}

/** Output, code and tables scroll by themselves. */
function scrollInside(range: Range, slot: Element): void {
  for (let box = range.startContainer.parentElement; box && box !== slot; box = box.parentElement) {
    const [inner, outer] = [range.getBoundingClientRect(), box.getBoundingClientRect()]
    if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2
    if (inner.left < outer.left || inner.right > outer.right)
      box.scrollLeft += inner.left - outer.left - outer.width / 2
  }
}

/**
 * Opens, scrolls to and marks a match, and marks the others in sight. `visit` changes when it should be shown anew.
 * Returns false when the page does not draw the match, for example past the end of a truncated output.
 */
export function useHighlight(
  id: string,
  scroller: Scroller,
  pattern: RegExp | undefined,
  match: Match | undefined,
  visit: unknown,
): boolean {
  const { folds } = useChatView()
  const [drawn, setDrawn] = useState(true)
  const opened = useRef<Record<string, boolean | undefined>>({})
  const reached = useRef<'nothing' | 'home' | 'match'>('nothing')

  /** The folds that the previous match opened are closed again, so that stepping through matches leaves none open. */
  const open = useEffectEvent(() => {
    const key = `${id}:${match?.index}`
    const { part, call } = match?.passage ?? {}
    const keys = part === 'activity' ? [key, ...(call === undefined ? [] : [`${key}:${call}`])] : []
    const before = { ...folds.getState(), ...opened.current }
    opened.current = Object.fromEntries(keys.map((it) => [it, before[it]]))
    folds.setState({ ...before, ...Object.fromEntries(keys.map((it) => [it, true])) } as Record<string, boolean>)
    reached.current = 'nothing'
    if (match && !scroller.slot(match.index)) scroller.show(match.index)
  })

  const draw = useEffectEvent(() => {
    const slot = match && scroller.slot(match.index)
    const range = slot && pattern ? locate(slot, match, pattern) : undefined
    paint('find', pattern ? findIn([scroller.box], pattern).map((it) => it.range) : [])
    paint('find-current', range ? [range] : [], 1)
    if (!slot || reached.current === 'match') return
    setDrawn(range !== undefined)
    if (range) {
      reached.current = 'match'
      scrollInside(range, slot)
      scroller.reveal(match.index, range.getBoundingClientRect())
    } else if (reached.current === 'nothing') {
      reached.current = 'home'
      const [home = slot] = elementOfPassage(slot, match)
      scroller.reveal(match.index, home.getBoundingClientRect())
      if (match.passage.part === 'prompt')
        for (const more of slot.querySelectorAll<HTMLElement>(':has(> [data-part=prompt]) ~ [aria-expanded=false]'))
          more.click()
    }
  })

  const target = match && `${match.index} ${match.passage.key} ${match.nth}`
  useEffect(() => {
    open()
    let frame = requestAnimationFrame(draw)
    const observer = new MutationObserver(() => {
      cancelAnimationFrame(frame)
      frame = requestAnimationFrame(draw)
    })
    observer.observe(scroller.box, { subtree: true, childList: true, characterData: true })
    return () => {
      observer.disconnect()
      cancelAnimationFrame(frame)
      paint('find', [])
      paint('find-current', [])
    }
  }, [scroller, pattern, target, visit])

  return drawn || !match
}
