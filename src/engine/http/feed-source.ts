import { connectionOf } from '../conversation/backend-of'
import type { Conversation } from '../conversation/conversation'
import { OtherClients } from '../conversation/other-clients'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import { isDeleted } from '../storage/header'
import { readTail } from '../storage/log-tail'
import type { FeedSource } from './feed'

/** A browser's feed is made anew whenever one of its tabs opens something. A reader who is back this soon never left. */
const RECONNECT_MS = 3000

type Watch = { readers: number; aborter: AbortController; timer?: ReturnType<typeof setTimeout> }

export function createFeedSource(services: Services, registry: Registry): FeedSource {
  const { changes, store } = services
  const others = new OtherClients(changes)
  const watches = new WeakMap<Conversation, Watch>()

  /** Asks the backend what other clients have added, unless the reader has only reconnected. */
  function addReader(conversation: Conversation, leaves: AbortSignal, isResumed: boolean): void {
    const known = watches.get(conversation)
    const watch = known ?? { readers: 0, aborter: new AbortController() }
    watches.set(conversation, watch)
    watch.readers++
    clearTimeout(watch.timer)
    const release = conversation.retain()
    function leave(): void {
      release()
      if (--watch.readers > 0) return
      watch.timer = setTimeout(() => {
        watch.aborter.abort()
        watches.delete(conversation)
      }, RECONNECT_MS)
    }
    if (leaves.aborted) leave()
    else leaves.addEventListener('abort', leave)
    if (known && isResumed) return
    connectionOf(conversation)
      .then(({ backend }) => others.watch(conversation, backend, watch.aborter.signal))
      .catch(() => {})
      .finally(conversation.retain())
  }

  return {
    changes,
    status: () => ({
      type: 'status',
      running: { ...others.statuses(), ...registry.statuses() },
      attention: registry.attention(),
      revisions: changes.revisions,
    }),
    isStored: (id) => registry.catalog.get(id) !== undefined && !isDeleted(registry.catalog.get(id)),
    tail: async (id) => (isDeleted(registry.catalog.get(id)) ? undefined : readTail(store, id)),
    async open(id, signal, isResumed) {
      const conversation = await registry.open(id)
      addReader(conversation, signal, isResumed)
      return conversation.log
    },
  }
}
