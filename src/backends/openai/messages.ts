import type { HistoryBuilder, PastExchange } from '../backend'
import type { ClientSide } from '../client-side'
import { buildTextHistory, savedText } from '../history'
import { partsOf } from '../prompt-parts'

type Message = { role: 'user' | 'assistant'; content: string | object[] }

export function buildHistory(past: readonly PastExchange[]): HistoryBuilder {
  return buildTextHistory('openai', savedText(past.at(-1) as PastExchange))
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
    const text = savedText(exchange)
    if (text) messages.push({ role: 'assistant', text, images: [] })
  }
  return messages.map(({ role, text, images }) => ({
    role,
    content: images.length > 0 ? [{ type: 'text', text }, ...images] : text,
  }))
}

/** A turn whose calls the client has run, and the results. */
export function toolMessagesOf({ text, calls }: ClientSide['toolTurns'][number]): object[] {
  const toolCalls = calls.map(({ id, name, args }) => ({
    id,
    type: 'function',
    function: { name, arguments: args || '{}' },
  }))
  return [
    { role: 'assistant', content: text || null, tool_calls: toolCalls },
    ...calls.map(({ id, output }) => ({ role: 'tool', tool_call_id: id, content: output })),
  ]
}
