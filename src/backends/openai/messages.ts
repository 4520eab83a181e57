import { toArray } from '../../transcript/list'
import { EMPTY_TRANSCRIPT, rootOf } from '../../transcript/model'
import { reduceAll } from '../../transcript/reduce'
import type { Entry } from '../backend'
import { exchangesIn } from '../past'

type Message = { role: 'user' | 'assistant'; content: string }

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
  const messages: Message[] = []
  for (const { prompt, entries } of exchangesIn(log)) {
    const last = messages.at(-1)
    if (last?.role === 'user') last.content += `\n\n${prompt.text}`
    else messages.push({ role: 'user', content: prompt.text })
    const content = replyIn(entries)
    if (content) messages.push({ role: 'assistant', content })
  }
  return messages
}
