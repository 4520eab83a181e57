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

export const Delta = v.object({
  content: v.nullish(v.union([v.string(), v.array(v.object({ text, thinking: list(v.object({ text })) }))]), ''),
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
