import { useEffect, useState } from 'react'
import { useChat } from '../../chat/chat'
import { EMPTY_TRANSCRIPT, type Transcript } from '../../transcript/model'

const EVERY_MS = 400

/** The transcript, a few times a second, for work that is too dear to do on each delta. */
export function useSettledTranscript(id: string): Transcript {
  const { store } = useChat()
  const [transcript, setTranscript] = useState(store.getState().transcripts.get(id)?.transcript)
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    const read = (): void => {
      timer = undefined
      setTranscript(store.getState().transcripts.get(id)?.transcript)
    }
    read()
    const unsubscribe = store.subscribe(() => {
      timer ??= setTimeout(read, EVERY_MS)
    })
    return () => {
      unsubscribe()
      clearTimeout(timer)
    }
  }, [store, id])
  return transcript ?? EMPTY_TRANSCRIPT
}
