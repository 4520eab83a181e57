import { lastItem, toArray } from '../../transcript/list'
import { EMPTY_TRANSCRIPT, rootOf } from '../../transcript/model'
import { reduce } from '../../transcript/reduce'
import type { HistoryBuilder, PastExchange } from '../backend'
import { savedReply } from '../history'
import { partsOf } from '../prompt-parts'

type Message = { role: 'user' | 'assistant'; content: string | object[] }

/** Keeps the root's texts, without its reasoning. */
export function buildHistory(past: readonly PastExchange[]): HistoryBuilder {
  const before = savedReply<string>(past.at(-1) as PastExchange, 'openai')
  let transcript = EMPTY_TRANSCRIPT
  return {
    push(entry) {
      if (entry.type !== 'frame') transcript = reduce(transcript, entry)
    },
    save() {
      const exchange = lastItem(transcript)
      const root = exchange && rootOf(exchange)
      const texts = root ? toArray(root.steps).map((step) => (step.kind === 'turn' ? step.text.trim() : '')) : []
      return { protocol: 'openai', data: [before, ...texts].filter(Boolean).join('\n\n') }
    },
  }
}

/** Words alone: a server refuses a call that has no result, and many a chat template two messages of one role in a row. */
export function messagesOf(past: readonly PastExchange[]): Message[] {
  const messages: { role: Message['role']; text: string; images: object[] }[] = []
  for (const exchange of past) {
    const { words, media } = partsOf(exchange.prompt)
    const images = media.map(({ url }) => ({ type: 'image_url', image_url: { url } }))
    const last = messages.at(-1)
    if (last?.role === 'user')
      Object.assign(last, { text: `${last.text}\n\n${words}`, images: [...last.images, ...images] })
    else messages.push({ role: 'user', text: words, images })
    const text = savedReply<string>(exchange, 'openai')
    if (text) messages.push({ role: 'assistant', text, images: [] })
  }
  return messages.map(({ role, text, images }) => ({
    role,
    content: images.length > 0 ? [{ type: 'text', text }, ...images] : text,
  }))
}
