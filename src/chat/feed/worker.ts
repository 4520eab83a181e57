// A shared worker. A browser allows six connections to a host, so all its tabs read the feed through this one.
import { createEngineClient } from '../engine-client'
import { fetchAsPerson } from '../fetch-as-person'
import { fetchWithToken } from '../fetch-with-token'
import { createFeedHub, type Interest, type LinkMessage } from './hub'

/** A message with no `interest` ends the subscription that has this number. */
export type ToWorker = { subscription: number; interest?: Interest; token?: string }
export type FromWorker = { subscription: number; message: LinkMessage }

/** A worker has no localStorage, so each tab passes the token on. */
let latestToken: string | undefined
const withToken = fetchWithToken(() => latestToken)
/** On a team server each person has a worker of their own, which is named after them. */
const client = createEngineClient(self.name ? fetchAsPerson(self.name) : withToken)
const link = createFeedHub((...request) => client.openFeed(...request))

addEventListener('connect', (event) => {
  const port = (event as MessageEvent).ports[0] as MessagePort
  const leaves = new Map<number, () => void>()
  port.onmessage = ({ data: { subscription, interest, token } }: MessageEvent<ToWorker>) => {
    latestToken = token ?? latestToken
    leaves.get(subscription)?.()
    leaves.delete(subscription)
    if (interest)
      leaves.set(
        subscription,
        link(interest, (message) => port.postMessage({ subscription, message } satisfies FromWorker)),
      )
  }
})
