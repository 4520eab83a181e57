import { useEffect } from 'react'
import { useChatView } from '../../chat/view'
import { judge } from '../../transcript/answer'
import { toArray } from '../../transcript/list'

/**
 * Select all reaches only mounted exchanges, and mounting the rest would freeze the page. So the copy is made from the
 * transcript.
 */
export function useCopyAll(id: string, box: HTMLElement, partial: boolean): void {
  const { store } = useChatView()
  useEffect(() => {
    if (!partial) return undefined
    function onCopy(event: ClipboardEvent): void {
      const transcript = store.getState().transcripts.get(id)?.transcript
      if (!transcript || !getSelection()?.containsNode(box)) return
      const texts = toArray(transcript).flatMap((it) => [it.prompt?.text, judge(it).answer?.turn.text])
      event.clipboardData?.setData('text/plain', texts.filter(Boolean).join('\n\n'))
      event.preventDefault()
    }
    document.addEventListener('copy', onCopy)
    return () => document.removeEventListener('copy', onCopy)
  }, [store, id, box, partial])
}
