import { between, type Heights, heightOf, indexAt, windowOf } from './window'

/** The stream grows while the reader scrolls down, so a position this near the end counts as the end. */
const NEAR_END_PX = 40
const HEADROOM_PX = 24
/** Without scroll anchoring, as in Safari, content that mounts above the view would push the text down. */
const BROWSER_ANCHORS = typeof CSS === 'object' && CSS.supports('overflow-anchor', 'auto')

/** The top of the view lies `offset` pixels into an exchange. */
export type Place = { index: number; offset: number }
/** The scroll state that is kept between visits. Without a `place`, the reader was at the end. */
export type Memory = { heights: Heights; place?: Place }
export type View = { mounted: readonly number[]; away: boolean }

/** Keeps the end, a chosen place or the reader's position in view, and reports which exchanges to mount around it. */
export class Scroller {
  readonly box: HTMLElement
  private size = 0
  private readonly list: HTMLElement
  private readonly memory: Memory
  private readonly report: (view: View) => void
  /** A held place stays in view while content mounts or grows around it, until the reader scrolls. */
  private hold: 'end' | Place | undefined
  private lastTop: number
  private lastHeight = 0
  private lastView = 0
  private stopped = false

  constructor(box: HTMLElement, list: HTMLElement, memory: Memory, report: (view: View) => void) {
    this.box = box
    this.list = list
    this.memory = memory
    this.report = report
    this.lastTop = box.scrollTop
    this.setHold(memory.place ?? 'end')
  }

  listen(): () => void {
    const { box } = this
    const aborter = new AbortController()
    const options = { passive: true, signal: aborter.signal }
    const stopFollowingIf = (condition: unknown): void => {
      if (condition) this.setHold(undefined)
    }
    box.addEventListener('scroll', () => box.scrollTop !== this.lastTop && this.update(), options)
    box.addEventListener('wheel', (event) => stopFollowingIf(event.deltaY < 0 && box.scrollTop > 0), options)
    box.addEventListener(
      'click',
      (event) => stopFollowingIf((event.target as Element).closest('[aria-expanded]')),
      options,
    )
    box.addEventListener('keydown', (event) => this.onKey(event), { signal: aborter.signal })
    const onSelection = (): void => {
      stopFollowingIf(this.selecting())
      if (getSelection()?.isCollapsed === false) this.update()
    }
    document.addEventListener('selectionchange', onSelection, options)
    // Scrolling before the frame begins puts the scroll event in the same frame. Otherwise each delta costs a second
    // frame.
    const changes = new MutationObserver(() => document.hidden || this.keepEnd())
    changes.observe(this.list, { subtree: true, childList: true, characterData: true })
    const observer = new ResizeObserver(() => this.keepEnd() || this.update())
    observer.observe(box)
    observer.observe(this.list)
    return () => {
      this.stopped = true
      aborter.abort()
      observer.disconnect()
      changes.disconnect()
    }
  }

  slot(index: number): HTMLElement | null {
    return this.list.querySelector(`:scope > [data-slot="${index}"]`)
  }

  get place(): Place {
    if (typeof this.hold === 'object') return this.hold
    const top = this.top()
    const index = indexAt(this.memory.heights, this.size, top + HEADROOM_PX + 1)
    return { index, offset: top - heightOf(this.memory.heights, 0, index) }
  }

  /** The exchange that is being read. */
  get current(): number {
    if (this.hold) return this.hold === 'end' ? this.size - 1 : this.hold.index
    const at = (share: number): number =>
      indexAt(this.memory.heights, this.size, this.top() + this.box.clientHeight * share)
    const [used = -1] = this.inUse()
    return used >= at(0) && used <= at(1) ? used : at(1 / 3)
  }

  resize(size: number): void {
    this.size = size
    this.update()
  }

  follow(): void {
    this.go('end')
  }

  show(index: number): void {
    this.go({ index, offset: -HEADROOM_PX })
  }

  /** Keeps an element of a mounted exchange where it is. If it is hard to see there, it is moved above the middle of the view. */
  reveal(index: number, { top, bottom }: DOMRect): void {
    const view = this.box.getBoundingClientRect()
    const inSight = top >= view.top + HEADROOM_PX && bottom <= view.bottom - 2 * HEADROOM_PX
    const slotTop = this.slot(index)?.getBoundingClientRect().top ?? 0
    this.go({ index, offset: (inSight ? view.top : top - view.height / 3) - slotTop })
  }

  /** A smooth scroll would fall short, because the end moves as estimated heights are replaced by measured ones. */
  private onKey(event: KeyboardEvent): void {
    const key = event.metaKey ? { ArrowUp: 'Home', ArrowDown: 'End' }[event.key] : event.key
    const isOurs = event.target === this.box || (event.target as Element).matches('[data-slot], .step-row')
    if (!isOurs || event.shiftKey || event.altKey || (key !== 'Home' && key !== 'End')) return
    event.preventDefault()
    if (key === 'End') this.follow()
    else this.show(0)
  }

  private go(hold: 'end' | Place): void {
    this.setHold(hold)
    this.lastTop = this.box.scrollTop
    this.update()
  }

  private setHold(hold: Scroller['hold']): void {
    this.hold = hold
    // The browser's scroll anchoring would look like the reader's scrolling, so it is off while a place is held.
    this.box.style.overflowAnchor = hold ? 'none' : 'auto'
  }

  private top(): number {
    return this.box.getBoundingClientRect().top - this.list.getBoundingClientRect().top
  }

  private selecting(): boolean {
    const selection = getSelection()
    return selection !== null && !selection.isCollapsed && this.box.contains(selection.anchorNode)
  }

  /** Unmounting these would lose the focus or a part of the selection. */
  private inUse(): number[] {
    const indexOf = (node?: Node | null): number[] => {
      const slot = (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>('[data-slot]')
      return slot && this.list.contains(slot) ? [Number(slot.dataset.slot)] : []
    }
    const selection = getSelection()
    const [from, to = from] = [...indexOf(selection?.anchorNode), ...indexOf(selection?.focusNode)]
    return [...indexOf(document.activeElement), ...(from === undefined ? [] : between(from, to ?? from))]
  }

  /** Returns whether scrolling was enough. Text that grows at the end of a followed log needs nothing measured or mounted. */
  private keepEnd(): boolean {
    if (this.hold !== 'end') return false
    const { scrollTop, scrollHeight, clientHeight } = this.box
    if (scrollTop !== this.lastTop || scrollHeight < this.lastHeight || clientHeight !== this.lastView) return false
    if (scrollHeight > this.lastHeight) this.box.scrollTop = scrollHeight
    this.lastTop = this.box.scrollTop
    this.lastHeight = scrollHeight
    return true
  }

  /** Runs on scrolls, resizes and mounts alike, since any of them can come before the event for the reader's scroll. */
  update(): void {
    const { box, memory, size } = this
    if (size === 0 || this.stopped) return
    const { heights } = memory
    const gap = (): number => box.scrollHeight - box.scrollTop - box.clientHeight
    const moved = box.scrollTop - this.lastTop
    if (moved < 0 ? gap() > 1 : moved > 0 && this.hold !== 'end') this.setHold(undefined)
    // The reader scrolled to the end as it was before the latest content was added.
    const reached = (): boolean =>
      moved > 0 ? gap() - Math.max(0, box.scrollHeight - this.lastHeight) <= NEAR_END_PX : gap() <= 1
    if (!this.hold && reached() && !this.selecting()) this.setHold('end')

    const anchor = this.hold || BROWSER_ANCHORS ? 0 : indexAt(heights, size, this.top())
    const above = heightOf(heights, 0, anchor)
    for (const slot of this.list.querySelectorAll<HTMLElement>(':scope > [data-slot]'))
      heights[Number(slot.dataset.slot)] = slot.getBoundingClientRect().height || undefined
    const shift = heightOf(heights, 0, anchor) - above
    if (shift) box.scrollTop += shift
    const { hold } = this
    let top = this.top()
    if (hold === 'end') {
      top = heightOf(heights, 0, size) - box.clientHeight
      box.scrollTop = box.scrollHeight
    } else if (hold) {
      const wanted = heightOf(heights, 0, hold.index) + hold.offset
      box.scrollTop += wanted - top
      top = wanted
    }
    this.lastTop = box.scrollTop
    this.lastHeight = box.scrollHeight
    this.lastView = box.clientHeight
    memory.place = hold === 'end' ? undefined : this.place
    const mounted = windowOf(heights, size, top, box.clientHeight, this.inUse())
    this.report({ mounted, away: hold !== 'end' && gap() > 1 })
  }
}
