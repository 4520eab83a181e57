import { applyMessage, type ChatStore } from '../store'
import type { FeedLink } from './hub'

/** Subscribes the store to the feed, starting at the store's cursor. Returns the function that unsubscribes. */
export function follow(
  link: FeedLink,
  store: ChatStore,
  id: string | undefined,
  onRevisions?: (revisions: Readonly<Record<string, string>>) => void,
): () => void {
  const cursor = store.getState().transcripts.get(id ?? '')?.cursor
  return link({ id, cursor }, (message) => {
    store.setState((state) => applyMessage(state, message))
    if (message.type === 'status') onRevisions?.(message.revisions)
  })
}
