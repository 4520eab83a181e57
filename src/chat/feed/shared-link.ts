import type { FeedLink, Interest, LinkMessage } from './hub'
import type { FromWorker, ToWorker } from './worker'

type Subscription = { interest: Interest; deliver: (message: LinkMessage) => void; leave?: () => void }

/** Reads the feed through the browser's shared worker, or through `own` where shared workers are unavailable. */
export function shareAcrossTabs(own: FeedLink, token: () => string | undefined, person = ''): FeedLink {
  if (typeof SharedWorker === 'undefined') return own
  const subscriptions = new Map<number, Subscription>()
  let count = 0
  let port: MessagePort | undefined

  function start(number: number, subscription: Subscription): void {
    const post = (message: ToWorker): void => port?.postMessage(message)
    post({ subscription: number, interest: subscription.interest, token: token() })
    subscription.leave = port ? () => post({ subscription: number }) : own(subscription.interest, subscription.deliver)
  }

  function connect(): void {
    try {
      const worker = new SharedWorker(
        new URL('./worker.ts', import.meta.url),
        /* @vite-ignore */ { type: 'module', name: person },
      )
      port = worker.port
      port.onmessage = ({ data }: MessageEvent<FromWorker>) =>
        subscriptions.get(data.subscription)?.deliver(data.message)
      worker.onerror = () => {
        port = undefined
        restart()
      }
    } catch {
      port = undefined
    }
  }

  /** Subscribes again under new numbers, so that messages still in flight for the old ones are dropped. */
  function restart(): void {
    const all = [...subscriptions.values()]
    subscriptions.clear()
    for (const subscription of all) {
      subscription.leave?.()
      subscriptions.set(++count, subscription)
      start(count, subscription)
    }
  }

  connect()
  // A worker is not told when a tab closes. The worker may also have exited by the time a cached page is restored.
  addEventListener('pagehide', () => subscriptions.forEach(({ leave }) => leave?.()))
  addEventListener('pageshow', ({ persisted }) => {
    if (!persisted) return
    connect()
    restart()
  })

  return (interest, deliver) => {
    const subscription: Subscription = {
      interest,
      deliver(message) {
        if (message.type === 'events') subscription.interest = { ...interest, cursor: message.to }
        deliver(message)
      },
    }
    subscriptions.set(++count, subscription)
    start(count, subscription)
    return () => {
      subscription.leave?.()
      for (const [number, other] of subscriptions) if (other === subscription) subscriptions.delete(number)
    }
  }
}
