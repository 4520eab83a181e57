import { type Exchange, publicExchange } from '../core/exchange'
import type { DataPart } from '../transcript/events'
import { toArray } from '../transcript/list'
import type * as model from '../transcript/model'

/** A prompt and all that follows it. It is the same object until something in it changes. */
export type ChatExchange = Exchange & {
  /** The reply's data parts. `name` is without the `data-` prefix. */
  data: readonly DataPart[]
}

const published = new WeakMap<model.Exchange, ChatExchange>()
const sources = new WeakMap<ChatExchange, { owner: object; exchange: model.Exchange }>()

/** The public form of a transcript. `owner` is the session that it belongs to. */
export function exchangesOf(transcript: model.Transcript, owner: object): ChatExchange[] {
  return toArray(transcript).map((exchange) => {
    let known = published.get(exchange)
    if (!known) {
      known = Object.assign(publicExchange(exchange, { cwd: '' }), { data: exchange.data ?? [] })
      published.set(exchange, known)
      sources.set(known, { owner, exchange })
    }
    return known
  })
}

/** This link lets a part take just the exchange, with no provider around it. */
export function sourceOf(exchange: ChatExchange): { owner: object; exchange: model.Exchange } {
  const source = sources.get(exchange)
  if (!source) throw new Error('This part needs an exchange as useAgentChat gave it, and not a copy of one.')
  return source
}
