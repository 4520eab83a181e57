import { type KeyboardEvent, useRef } from 'react'
import { useChatView } from '../../chat/view'
import { newestFirst } from '../../transcript/list'

/**
 * Up and Down browse earlier prompts, from an empty message and until one is edited. The handler returns whether it
 * used the key.
 */
export function useRecall(
  id: string | undefined,
  write: (text: string) => void,
): (event: KeyboardEvent<HTMLTextAreaElement>) => boolean {
  const { store } = useChatView()
  const place = useRef(-1)

  function prompts(): string[] {
    const { transcripts } = store.getState()
    // A new conversation has no prompts yet, so it offers those of the recently opened conversations.
    const known = id === undefined ? [...transcripts.values()].reverse() : [transcripts.get(id)]
    const exchanges = known.flatMap((it) => (it ? [...newestFirst(it.transcript)] : []))
    return [...new Set(exchanges.flatMap(({ prompt }) => (prompt && prompt.from !== 'hook' ? prompt.text : [])))]
  }

  return (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key]
    if (!step || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing)
      return false
    const { value, selectionStart } = event.currentTarget
    const all = prompts()
    const from = value === '' ? -1 : place.current
    const atEdge = selectionStart === value.length || (step > 0 && selectionStart === 0)
    if (!atEdge || (value !== '' && value !== all[from]) || from + step < -1 || from + step >= all.length) return false
    event.preventDefault()
    place.current = from + step
    write(all[place.current] ?? '')
    return true
  }
}
