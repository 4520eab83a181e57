import { memo, useSyncExternalStore } from 'react'
import { useChat, useChatState } from '../../chat/chat'
import { SILENCE_MS } from '../../chat/clock'
import { formatDuration } from '../format'
import { Notice } from '../notice'

/** It only tells: no silence ever ends a run. While the feed is lost, the silence is not the agent's. */
export const Silence = memo(function Silence({ id }: { id: string }) {
  const { clock, store } = useChat()
  function silence(): number {
    const { transcripts, feedLost } = store.getState()
    const lastAt = feedLost ? 0 : (transcripts.get(id)?.lastAt ?? 0)
    return lastAt === 0 || clock.now() - lastAt < SILENCE_MS ? 0 : clock.now() - lastAt
  }
  // Either the clock or an event can change it, and neither renders anything unless it does.
  const silent = Math.min(useSyncExternalStore(clock.subscribe, silence), useChatState(silence))
  const text = `Nothing from the agent for ${formatDuration(silent)}. Upshot waits for as long as it takes.`
  return silent > 0 && <Notice level="info" text={text} />
})
