import type { createFeedHub, FeedLink } from './hub'

const NOT_LOADED = 'A part of Upshot could not be loaded. Reload the page.'

/** A hub that loads with its first reader. Most pages read the feed through the shared worker, and never need one. */
export function createLazyHub(...given: Parameters<typeof createFeedHub>): FeedLink {
  let hub: Promise<FeedLink> | undefined
  return (interest, deliver) => {
    hub ??= import('./hub').then((module) => module.createFeedHub(...given))
    let hasLeft = false
    let leave: (() => void) | undefined
    hub.then(
      (link) => hasLeft || (leave = link(interest, deliver)),
      () => hasLeft || deliver({ type: 'lost', cause: 'unreachable', message: NOT_LOADED }),
    )
    return () => {
      hasLeft = true
      leave?.()
    }
  }
}
