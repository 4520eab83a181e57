import { applyMessage, type ChatStore } from '../store'
import type { FeedLink } from './hub'

/** Keeps the store up to date, from what it already holds, until the function returned is called. */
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
