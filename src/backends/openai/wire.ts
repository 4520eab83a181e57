import * as v from 'valibot'
import { anything, count, flag, list, text } from '../fields'

/** For one vendor's field, which another may use for something else. */
const loosely = v.fallback

const call = v.object({
  index: count,
  id: text,
  // Some servers send the arguments as an object, not as its JSON.
  function: v.nullish(v.object({ name: text, arguments: anything }), {}),
})

const words = v.nullish(v.union([v.string(), v.array(v.object({ text }))]), '')
const part = v.object({ type: text, text, thinking: words, summary: loosely(words, '') })

export const Delta = v.object({
  role: loosely(text, ''),
  tool_call_id: loosely(text, ''),
  audio: loosely(v.nullish(v.object({ transcript: text })), undefined),
  content: v.nullish(v.union([v.string(), v.array(part)]), ''),
  reasoning_content: text,
  reasoning: text,
  reasoning_text: loosely(text, ''),
  reasoning_details: loosely(list(v.object({ text, summary: text })), []),
  thinking: loosely(text, ''),
  extra_content: loosely(v.nullish(v.object({ google: v.nullish(v.object({ thought: flag })) })), undefined),
  images: loosely(list(v.object({ image_url: v.object({ url: v.string() }) })), []),
  refusal: text,
  tool_calls: list(call),
  annotations: list(v.object({ url_citation: v.nullish(v.object({ url: v.string(), title: text })) })),
})

export const Chunk = v.object({
  object: anything,
  model: text,
  choices: list(v.object({ index: count, delta: v.nullish(Delta), message: anything, finish_reason: text })),
  usage: anything,
  error: anything,
  citations: loosely(list(v.string()), []),
  search_results: loosely(list(v.object({ url: v.string(), title: text })), []),
})

export type WireCall = v.InferOutput<typeof call>
export type Delta = v.InferOutput<typeof Delta>

export function partsOf(content: Delta['content']): v.InferOutput<typeof part>[] {
  return typeof content === 'string' ? [{ type: 'text', text: content, thinking: '', summary: '' }] : content
}

export function textOf(content: v.InferOutput<typeof words>): string {
  return typeof content === 'string' ? content : content.map((it) => it.text).join('')
}
