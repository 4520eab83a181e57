import { memo, useSyncExternalStore } from 'react'
import { SILENCE_MS } from '../../chat/clock'
import { useChatState, useChatView } from '../../chat/view'
import { formatDuration } from '../format'
import { Notice } from '../notice'

/** Reports a long silence, but never ends the run. It is hidden while the feed is lost, since the agent may not be silent. */
export const Silence = memo(function Silence({ id }: { id: string }) {
  const { clock, store } = useChatView()
  function silence(): number {
    const { transcripts, feedLost } = store.getState()
    const lastAt = feedLost ? 0 : (transcripts.get(id)?.lastAt ?? 0)
    return lastAt === 0 || clock.now() - lastAt < SILENCE_MS ? 0 : clock.now() - lastAt
  }
  // Both the clock and a new event can change the value. Neither causes a render unless the value changes.
  const silent = Math.min(useSyncExternalStore(clock.subscribe, silence), useChatState(silence))
  const text = `Nothing from the agent for ${formatDuration(silent)}. Upshot waits for as long as it takes.`
  return silent > 0 && <Notice level="info" text={text} />
})
