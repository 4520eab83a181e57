import { useEffect, useState } from 'react'
import { useChatView } from '../../chat/view'
import { EMPTY_TRANSCRIPT, type Transcript } from '../../transcript/model'

const EVERY_MS = 400

/** The transcript, throttled to a few updates a second, for work that is too expensive to do on each delta. */
export function useThrottledTranscript(id: string): Transcript {
  const { store } = useChatView()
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
