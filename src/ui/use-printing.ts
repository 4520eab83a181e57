import { flushSync } from 'react-dom'
import { create } from 'zustand'

/** True while the page is laid out for paper, when nothing may be left to mount later. */
export const usePrinting = create(() => false)

addEventListener('beforeprint', () => flushSync(() => usePrinting.setState(true)))
addEventListener('afterprint', () => usePrinting.setState(false))
