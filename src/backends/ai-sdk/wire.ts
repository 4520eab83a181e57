import * as v from 'valibot'
import type { DataPart } from '../../transcript/events'
import { anything, flag, list, parseTagged, type Tagged, text } from '../fields'

const id = v.string()
const bare = v.object({})
const part = v.object({ id: text })
const delta = v.object({ id: text, delta: v.string() })
const metadata = { messageMetadata: anything }
const named = { toolCallId: id, toolName: v.string(), providerExecuted: flag }
const file = v.object({ url: v.string(), mediaType: text, filename: text })

const CHUNKS = {
  start: v.object({ messageId: text, ...metadata }),
  finish: v.object({ finishReason: text, ...metadata }),
  'message-metadata': v.object(metadata),
  abort: v.object({ reason: text }),
  error: v.object({ errorText: text }),
  'start-step': bare,
  'finish-step': bare,
  'reset-step': bare,
  'text-start': part,
  'text-delta': delta,
  'text-end': v.object({
    id: text,
    citations: v.fallback(list(v.object({ source: v.object({ url: text, title: text }) })), []),
  }),
  'reasoning-start': part,
  'reasoning-delta': delta,
  'reasoning-end': part,
  'tool-input-start': v.object(named),
  'tool-input-delta': v.object({ toolCallId: id, inputTextDelta: v.string() }),
  'tool-input-available': v.object({ ...named, input: anything }),
  'tool-input-error': v.object({ ...named, input: anything, errorText: text }),
  'tool-approval-request': v.object({ toolCallId: id, approvalId: id, reason: text, isAutomatic: flag }),
  'tool-approval-response': v.object({ approvalId: id, approved: v.boolean(), reason: text }),
  'tool-output-available': v.object({ toolCallId: id, output: anything, preliminary: flag }),
  'tool-output-error': v.object({ toolCallId: id, errorText: text }),
  'tool-output-denied': v.object({ toolCallId: id }),
  'source-url': v.object({ url: v.string(), title: text }),
  'source-document': v.object({ title: text, filename: text }),
  file,
  'reasoning-file': file,
  custom: bare,
  'steering-message': v.object({ parts: list(v.object({ text })) }),
}

export type Chunk = Tagged<typeof CHUNKS>
export type ChunkOf<Type extends Chunk['type']> = Extract<Chunk, { type: Type }>

/** `json` keeps the fields that only the server needs back. Throws on a malformed chunk. */
type Parsed = { type: string; json: Record<string, unknown>; frame?: Chunk }
let last: { data: string; parsed: Parsed } | undefined

/** The decoder and then the history read each frame, so the last result is kept. Neither may change it. */
export function parseChunk(data: string): Parsed {
  if (last?.data !== data) last = { data, parsed: parseTagged(CHUNKS, data) }
  return last.parsed
}

/** https://ai-sdk.dev/docs/ai-sdk-ui/streaming-data */
export function dataPartIn(type: string, { id, data, transient }: Record<string, unknown>): DataPart {
  return {
    name: type.slice('data-'.length),
    id: typeof id === 'string' ? id : undefined,
    value: data,
    isTransient: transient === true || undefined,
  }
}

const messagePart = v.object({
  type: v.string(),
  text,
  state: text,
  toolName: text,
  toolCallId: text,
  input: anything,
  output: anything,
  errorText: text,
  preliminary: flag,
})

/** The SDK's convention for a sub-agent: its whole message so far, as a tool's output. */
export const ChildMessage = v.object({ role: v.literal('assistant'), parts: v.array(messagePart) })
export type ChildPart = v.InferOutput<typeof messagePart>
