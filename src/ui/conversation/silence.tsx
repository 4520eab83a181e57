import { type ReactNode, useSyncExternalStore } from 'react'
import { useChat, useChatState } from '../../chat/chat'
import { SILENCE_MS } from '../../chat/clock'
import { formatDuration } from '../format'
import { Notice } from '../notice'

/** It only tells: no silence ever ends a run. While the feed is lost, the silence is not the agent's. */
export function Silence({ id }: { id: string }): ReactNode {
  const { clock } = useChat()
  const lastAt = useChatState(({ transcripts, feedLost }) => (feedLost ? 0 : (transcripts.get(id)?.lastAt ?? 0)))
  const silent = useSyncExternalStore(clock.subscribe, clock.now) - lastAt
  if (lastAt === 0 || silent < SILENCE_MS) return null
  return (
    <Notice
      level="info"
      text={`Nothing from the agent for ${formatDuration(silent)}. Upshot waits for as long as it takes.`}
    />
  )
}
