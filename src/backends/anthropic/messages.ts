import type { HistoryBuilder, PastExchange } from '../backend'
import { jsonIn, recordOf, stringIn } from '../fields'
import { NO_RESULT, savedReply, savedText } from '../history'
import { partsOf } from '../prompt-parts'

type Block = Record<string, unknown>
type Message = { role: 'user' | 'assistant'; content: Block[] }
/** `requests` counts the responses that the blocks came in, since a paused turn takes several. */
export type Saved = { blocks: Block[]; requests: number; container?: string }

export function savedIn(exchange: PastExchange | undefined): Saved {
  return (exchange && savedReply<Saved>(exchange, 'anthropic')) ?? { blocks: [], requests: 0 }
}

/** Puts each block together as it was sent, since the API accepts thinking only unchanged and signed. */
export function buildHistory(past: readonly PastExchange[]): HistoryBuilder {
  const saved = savedIn(past.at(-1))
  const open = new Map<unknown, { block: Block; json: string }>()
  return {
    push(entry) {
      const { type, index, content_block, delta } = recordOf(entry.type === 'frame' && jsonIn(entry.data))
      const { partial_json, citation, container, ...pieces } = recordOf(delta)
      if (type === 'message_start') saved.requests++
      if (container) saved.container = stringIn(recordOf(container).id)
      if (type === 'content_block_start') {
        open.set(index, { block: recordOf(content_block), json: '' })
        saved.blocks.push(recordOf(content_block))
      }
      const current = open.get(index)
      if (!current) return
      const { block } = current
      if (type === 'content_block_stop' && current.json) block.input = jsonIn(current.json) ?? {}
      if (type !== 'content_block_delta') return
      current.json += stringIn(partial_json)
      if (citation) block.citations = [block.citations ?? [], citation].flat()
      for (const field of ['text', 'thinking', 'signature', 'content'])
        if (pieces[field]) block[field] = stringIn(block[field]) + stringIn(pieces[field])
    },
    save: () => ({ protocol: 'anthropic', data: saved }),
  }
}

/** Leaves out what the API refuses: empty text, unsigned thinking, and a server's call that will never get its result. */
function sendableBlocks(blocks: readonly Block[], isPaused: boolean): Block[] {
  const kept = blocks.filter(({ type, text, signature, id }) => {
    if (type === 'text') return /\S/.test(stringIn(text))
    if (type === 'thinking') return Boolean(signature)
    return isPaused || !stringIn(type).endsWith('_tool_use') || blocks.some((it) => it.tool_use_id === id)
  })
  return kept.slice(0, kept.findLastIndex(({ type }) => !stringIn(type).endsWith('thinking')) + 1)
}

export function messagesOf(past: readonly PastExchange[]): Message[] {
  const messages: Message[] = []
  function add(role: Message['role'], content: Block[]): void {
    const last = messages.at(-1)
    if (last?.role === role) last.content.push(...content)
    else if (content.length > 0) messages.push({ role, content })
  }
  for (const [index, exchange] of past.entries()) {
    const { words, media } = partsOf(exchange.prompt)
    const files = media.map(({ kind, mediaType, data }) => ({
      type: kind === 'image' ? 'image' : 'document',
      source: { type: 'base64', media_type: mediaType, data },
    }))
    add('user', [...files, { type: 'text', text: words }])
    const text = savedText(exchange)
    const blocks = text ? [{ type: 'text', text }] : sendableBlocks(savedIn(exchange).blocks, index === past.length - 1)
    add('assistant', blocks)
    const calls = blocks.filter(({ type }) => type === 'tool_use') as Block[]
    add(
      'user',
      calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: NO_RESULT, is_error: true })),
    )
  }
  return messages
}
