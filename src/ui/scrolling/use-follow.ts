import { type RefObject, useLayoutEffect, useRef, useState } from 'react'
import { type ChatView, useChatView } from '../../chat/view'
import { type Memory, Scroller, type View } from './scroller'
import type { Heights } from './window'

export type Follow = View & {
  box: RefObject<HTMLDivElement | null>
  list: RefObject<HTMLDivElement | null>
  heights: Heights
  scroller?: Scroller
}

const memories = new WeakMap<ChatView, Map<string, Memory>>()

function memoryOf(chat: ChatView, id: string): Memory {
  const all = memories.get(chat) ?? new Map<string, Memory>()
  const memory = all.get(id) ?? { heights: [] }
  memories.set(chat, all.set(id, memory))
  return memory
}

/** Connects a scroller to a conversation of `size` exchanges. It is `paused` while the page is laid out for printing. */
export function useFollow(id: string, size: number, paused: boolean): Follow {
  const memory = memoryOf(useChatView(), id)
  const box = useRef<HTMLDivElement>(null)
  const list = useRef<HTMLDivElement>(null)
  const [view, setView] = useState<View>({ mounted: [], away: false })
  const [scroller, setScroller] = useState<Scroller>()

  useLayoutEffect(() => {
    if (!box.current || !list.current || paused) return undefined
    let last = ''
    const own = new Scroller(box.current, list.current, memory, (next) => {
      const key = JSON.stringify(next)
      if (key !== last) setView(next)
      last = key
    })
    setScroller(own)
    return own.listen()
  }, [memory, paused])

  useLayoutEffect(() => {
    if (!paused) scroller?.resize(size)
  }, [scroller, size, view.mounted, paused])

  return { ...view, box, list, heights: memory.heights, scroller }
}
