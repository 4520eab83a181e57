import type { HistoryBuilder, PastExchange } from '../backend'
import { jsonIn, recordOf, recordsIn, stringIn } from '../fields'
import { NO_RESULT, savedReply, savedText } from '../history'
import { partsOf } from '../prompt-parts'
import { holdsResult, type Item, isCall, isOutput, textOf } from './items'

const assistant = (text: string, phase?: unknown): Item => ({
  type: 'message',
  role: 'assistant',
  content: [{ type: 'output_text', text, annotations: [] }],
  phase: phase ?? undefined,
})

/** Keeps each response's output as it was sent, so that phases and reasoning go back with the next request. */
export function buildHistory(past: readonly PastExchange[]): HistoryBuilder {
  const items = savedReply<Item[]>(past.at(-1) as PastExchange, 'responses') ?? []
  /** The items and the texts of the response under way. */
  let done: Item[] = []
  let drafts: { text: string; phase?: unknown }[] = []
  // A server refuses reasoning without the item that followed it, so of an unfinished response only the words are kept.
  const unfinished = (): Item[] => drafts.filter(({ text }) => text).map(({ text, phase }) => assistant(text, phase))
  return {
    push(entry) {
      if (entry.type === 'reply') {
        const { askId, reply } = entry
        const reason = (reply.decision === 'reject' && reply.reason) || undefined
        items.push({
          type: 'mcp_approval_response',
          approval_request_id: askId,
          approve: reply.decision === 'approve',
          reason,
        })
      }
      if (entry.type !== 'frame') return
      const { type, item, delta, response } = recordOf(jsonIn(entry.data))
      if (type === 'response.output_item.added' && recordOf(item).type === 'message')
        drafts.push({ text: '', phase: recordOf(item).phase })
      if (type === 'response.output_text.delta')
        (drafts[Math.max(0, drafts.length - 1)] ??= { text: '' }).text += stringIn(delta)
      if (type === 'response.output_item.done') done.push(recordOf(item))
      if (type === 'response.completed') {
        const output = [recordsIn(recordOf(response).output), done, unfinished()].find(({ length }) => length > 0) ?? []
        items.push(...output.filter((it) => it.type !== 'message' || textOf(it)))
      }
      if (type === 'response.completed' || type === 'response.created') [done, drafts] = [[], []]
    },
    save: () => ({ protocol: 'responses', data: [...items, ...unfinished()] }),
  }
}

/** A server refuses a history in which a call or a request for approval has no answer. */
function withMissingAnswers(items: readonly Item[], isWaiting: boolean): Item[] {
  return items.flatMap((item): Item[] => {
    const { type, id, call_id } = item
    if (type === 'mcp_approval_request' && !items.some((it) => it.approval_request_id === id))
      return [item, { type: 'mcp_approval_response', approval_request_id: id, approve: false }]
    // An approval was given for the prompt before, and must not take effect with a new one.
    const hasRun = (): boolean =>
      items.some((it) => it.type === 'mcp_call' && it.approval_request_id === item.approval_request_id)
    if (type === 'mcp_approval_response' && item.approve && !isWaiting && !hasRun())
      return [{ ...item, approve: false }]
    if (!isCall(item) || holdsResult(item) || items.some((it) => isOutput(it) && it.call_id === call_id)) return [item]
    return type === 'function_call' || type === 'custom_tool_call'
      ? [item, { type: `${type}_output`, call_id, output: NO_RESULT }]
      : []
  })
}

export function inputOf(past: readonly PastExchange[]): Item[] {
  return past.flatMap((exchange, index) => {
    const { words, media } = partsOf(exchange.prompt)
    const files = media.map(({ kind, name, url }) =>
      kind === 'image'
        ? { type: 'input_image', image_url: url, detail: 'auto' }
        : { type: 'input_file', filename: name, file_data: url },
    )
    const prompt = { role: 'user', content: files.length > 0 ? [{ type: 'input_text', text: words }, ...files] : words }
    const text = savedText(exchange)
    return [
      prompt,
      ...(text
        ? [assistant(text)]
        : withMissingAnswers(recordsIn(savedReply(exchange, 'responses')), index === past.length - 1)),
    ]
  })
}
