import { toArray } from '../../transcript/list'
import { EMPTY_TRANSCRIPT, rootOf } from '../../transcript/model'
import { reduceAll } from '../../transcript/reduce'
import type { Entry } from '../backend'
import { exchangesIn } from '../past'
import { partsOf } from '../prompt-parts'

type Message = { role: 'user' | 'assistant'; content: string | object[] }

function replyIn(entries: readonly Entry[]): string {
  const [exchange] = toArray(
    reduceAll(
      EMPTY_TRANSCRIPT,
      entries.filter((entry) => entry.type !== 'frame'),
    ),
  )
  const root = exchange && rootOf(exchange)
  const texts = root ? toArray(root.steps).map((step) => (step.kind === 'turn' ? step.text.trim() : '')) : []
  return texts.filter(Boolean).join('\n\n')
}

/** Words alone: a server refuses a call that has no result, and many a chat template two messages of one role in a row. */
export function messagesOf(log: readonly Entry[]): Message[] {
  const messages: { role: Message['role']; text: string; images: object[] }[] = []
  for (const { prompt, entries } of exchangesIn(log)) {
    const { words, media } = partsOf(prompt)
    const images = media.map(({ url }) => ({ type: 'image_url', image_url: { url } }))
    const last = messages.at(-1)
    if (last?.role === 'user')
      Object.assign(last, { text: `${last.text}\n\n${words}`, images: [...last.images, ...images] })
    else messages.push({ role: 'user', text: words, images })
    const text = replyIn(entries)
    if (text) messages.push({ role: 'assistant', text, images: [] })
  }
  return messages.map(({ role, text, images }) => ({
    role,
    content: images.length > 0 ? [{ type: 'text', text }, ...images] : text,
  }))
}
