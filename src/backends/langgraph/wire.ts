import type { Usage } from '../../transcript/events'
import { printed, recordOf, recordsIn, stringIn, usageIn } from '../fields'

export type CallPiece = { id: string; name: string; args: string; index?: unknown }

/** A LangChain message, or a chunk of one. */
export type GraphMessage = {
  role: 'human' | 'ai' | 'tool' | 'other'
  isChunk: boolean
  id: string
  name: string
  text: string
  reasoning: string
  calls: CallPiece[]
  /** The provider's finish reason. */
  reason: string
  isLastChunk: boolean
  usage?: Usage
  result?: { callId: string; output: string; outcome: 'ok' | 'error' | 'rejected' }
}

function roleOf(type: string): GraphMessage['role'] {
  if (/^(ai|assistant)/i.test(type)) return 'ai'
  if (/^(human|user)/i.test(type)) return 'human'
  return /^tool/i.test(type) ? 'tool' : 'other'
}

function reasoningIn({ thinking, reasoning, reasoning_content, summary }: Record<string, unknown>): string {
  const summaries = recordsIn(summary).map(({ text }) => stringIn(text))
  return stringIn(thinking, reasoning, recordOf(reasoning_content).text, summaries.join(''))
}

/** A node may return a message as an object, as a pair of role and text, or in LangChain's serialised form. */
function fieldsOf(value: unknown): Record<string, unknown> {
  if (Array.isArray(value)) return { type: value[0], content: value[1] }
  const fields = recordOf(value)
  return fields.lc && Array.isArray(fields.id) ? { ...recordOf(fields.kwargs), type: fields.id.at(-1) } : fields
}

export function messageOf(value: unknown): GraphMessage {
  const it = fieldsOf(value)
  const [extra, about] = [recordOf(it.additional_kwargs), recordOf(it.response_metadata)]
  const type = stringIn(it.role, it.type)
  const role = roleOf(type)
  const blocks = [it.content]
    .flat()
    .map((block) => (typeof block === 'string' ? { type: 'text', text: block } : recordOf(block)))
  const text = blocks
    .map((block) => (/^(output_)?text(_delta)?$/.test(stringIn(block.type)) ? stringIn(block.text) : ''))
    .join('')
  // LangGraph.js gives a chunk the type of a whole message.
  const isChunk = type.endsWith('Chunk') || 'tool_call_chunks' in it
  const pieces = recordsIn(it.tool_call_chunks)
  const isRejected = recordOf(extra.lc_data).decision === 'reject' || text.startsWith('User rejected the tool call')
  const failure = isRejected ? 'rejected' : 'error'
  return {
    role,
    isChunk,
    id: stringIn(it.id),
    name: stringIn(it.name),
    text,
    reasoning: blocks.map(reasoningIn).join('') || stringIn(extra.reasoning_content),
    calls: (pieces.length > 0 ? pieces : recordsIn(it.tool_calls)).map(({ id, name, args, index }) => ({
      id: stringIn(id),
      name: stringIn(name),
      args: typeof args === 'string' ? args : args ? JSON.stringify(args) : '',
      index,
    })),
    reason: stringIn(
      about.finish_reason,
      about.stop_reason,
      about.stopReason,
      about.done_reason,
      recordOf(about.incomplete_details).reason,
    ),
    isLastChunk: it.chunk_position === 'last',
    usage: usageIn(it.usage_metadata),
    result:
      role === 'tool'
        ? {
            callId: stringIn(it.tool_call_id),
            output: text || printed(it.content),
            outcome: it.status === 'error' ? failure : 'ok',
          }
        : undefined,
  }
}

/** The messages in a state or in one node's update, as they were sent. */
export function rawMessagesIn(state: unknown): unknown[] {
  const { messages } = recordOf(state)
  const list = recordOf(messages).__overwrite__ ?? recordOf(messages).value ?? messages
  if (list === undefined || list === null) return []
  const isOne = !Array.isArray(list) || (list.length === 2 && list.every((it) => typeof it === 'string'))
  return isOne ? [list] : list
}

/** A state, and the update of a subgraph, hold the whole conversation. Only what follows the last prompt can be new. */
export function latestMessagesIn(state: unknown): GraphMessage[] {
  const messages = rawMessagesIn(state).map(messageOf)
  return messages.slice(messages.findLastIndex(({ role }) => role === 'human') + 1)
}
