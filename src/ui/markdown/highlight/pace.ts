import { BATCH_MS } from '../../../transcript/batch-timer'

/*
 * Colours that are drawn by themselves cost a frame of their own. So while any text grows, they wait for its next delta.
 * Text that rushes by cannot be read, and is out of view before its colours come, so it gets them once it slows.
 */

const WAIT_FOR_DELTA_MS = 1.5 * BATCH_MS
/** Characters in one delta. This is about 12,000 a second. */
const RUSH = 600
/** A worker that has just loaded a grammar answers its whole backlog at once, which is too much to draw in one frame. */
const AT_ONCE = 3

let deltaAt = Number.NEGATIVE_INFINITY
let deltaSize = 0
let timer: ReturnType<typeof setTimeout> | undefined
const due = new Set<() => void>()
const afterwards = new Set<() => void>()

export function paceOfText(): 'resting' | 'flowing' | 'rushing' {
  if (performance.now() - deltaAt > WAIT_FOR_DELTA_MS) return 'resting'
  return deltaSize > RUSH ? 'rushing' : 'flowing'
}

function runAfterwards(): void {
  for (const then of afterwards) then()
  afterwards.clear()
}

/** The latest come first, because the reader of a growing block looks at its end. */
function drawDue(): void {
  clearTimeout(timer)
  if (paceOfText() !== 'rushing') {
    runAfterwards()
    for (const draw of [...due].slice(-AT_ONCE)) {
      due.delete(draw)
      draw()
    }
  }
  timer = due.size + afterwards.size > 0 ? setTimeout(drawDue, WAIT_FOR_DELTA_MS) : undefined
}

/** Call it in the commit that draws a delta of this many characters. */
export function noteDelta(size: number): void {
  deltaAt = performance.now()
  deltaSize = size
  if (timer !== undefined) drawDue()
}

export function drawSoon(draw: () => void): void {
  due.add(draw)
  if (timer !== undefined) return
  if (paceOfText() === 'resting') drawDue()
  else timer = setTimeout(drawDue, WAIT_FOR_DELTA_MS)
}

/** Runs `then` once the text has stopped rushing. Returns a function that cancels this. */
export function afterRush(then: () => void): () => void {
  afterwards.add(then)
  if (paceOfText() === 'rushing') timer ??= setTimeout(drawDue, WAIT_FOR_DELTA_MS)
  else runAfterwards()
  return () => afterwards.delete(then)
}
