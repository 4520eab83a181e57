import * as v from 'valibot'
import { parseJson } from '../../transcript/limits'
import { count, flag, list, text } from '../fields'
import { validate } from '../validate'

const strings = v.nullish(v.record(v.string(), v.unknown()), {})

const call = v.object({ id: text, function: v.nullish(v.object({ name: text, arguments: text }), {}) })
const definition = v.nullish(v.object({ name: text }))

const tokens = {
  input_tokens: count,
  output_tokens: count,
  cached_input_tokens: count,
  cached_write_tokens: count,
}

const entry = v.object({
  agent_name: text,
  agentName: text,
  implicit: flag,
  message: v.object({
    role: v.string(),
    content: text,
    multi_content: list(v.object({ text, image_url: v.nullish(v.object({ url: text })) })),
    reasoning_content: text,
    tool_calls: list(call),
    tool_call_id: text,
    is_error: flag,
    created_at: text,
    usage: v.nullish(v.object(tokens)),
    cost: count,
    finish_reason: text,
  }),
})

const common = { agent_name: text, session_id: text }
const announced = { ...common, tool_call: call, tool_definition: definition }
const referenced = { ...common, tool_call_id: text, tool_call: v.nullish(call), tool_definition: definition }

const FRAMES = {
  team_info: v.object(common),
  agent_info: v.object(common),
  user_message: v.object({ ...common, message: text }),
  stream_started: v.object(common),
  stream_stopped: v.object({ ...common, reason: text, finish_reason: text }),
  agent_choice: v.object({ ...common, content: text }),
  agent_choice_reasoning: v.object({ ...common, content: text }),
  agent_choice_reasoning_reset: v.object(common),
  message_added: v.object(common),
  token_usage: v.object({
    ...common,
    usage: v.nullish(
      v.object({
        context_limit: count,
        snapshot_only: flag,
        last_message: v.nullish(v.object({ ...tokens, Cost: count, finish_reason: text })),
      }),
      {},
    ),
  }),
  partial_tool_call: v.object(announced),
  tool_call_confirmation: v.object({ ...announced, metadata: strings }),
  tool_call: v.object(announced),
  tool_call_output: v.object({ ...referenced, output: text }),
  tool_call_response: v.object({
    ...referenced,
    response: text,
    result: v.nullish(v.object({ isError: flag, images: list(v.object({ data: text, mimeType: text })) }), {
      images: [],
    }),
  }),
  tool_calls_retracted: v.object({ ...common, tool_call_ids: list(v.string()) }),
  sub_session_completed: v.object({
    ...common,
    parent_session_id: text,
    sub_session: v.nullish(v.object({ id: text, messages: list(v.object({ message: v.nullish(entry) })) }), {
      messages: [],
    }),
  }),
  session_summary: v.object({ ...common, summary: text, cost: count }),
  elicitation_request: v.object({
    ...common,
    message: text,
    mode: text,
    url: text,
    schema: v.optional(v.unknown()),
    elicitation_id: text,
    meta: strings,
  }),
  elicitation_closed: v.object({ ...common, elicitation_id: text }),
  authorization_event: v.object(common),
  max_iterations_reached: v.object({ ...common, max_iterations: count }),
  model_fallback: v.object({ ...common, failed_model: text, fallback_model: text, reason: text }),
  budget_exceeded: v.object({ ...common, message: text }),
  warning: v.object({ ...common, message: text }),
  error: v.object({ ...common, error: text, code: text }),
}

type Frames = typeof FRAMES
export type WireFrame = { [Type in keyof Frames]: { type: Type } & v.InferOutput<Frames[Type]> }[keyof Frames]
export type FrameOf<Type extends WireFrame['type']> = Extract<WireFrame, { type: Type }>
export type WireTokens = NonNullable<Entry['message']['usage']>
export type Entry = v.InferOutput<typeof entry>

export const History = v.object({ id: v.string(), title: text, working_dir: text, messages: list(entry) })
export type History = v.InferOutput<typeof History>
export const Agents = list(v.object({ name: v.string(), description: text }))
export const Created = v.object({ id: v.string(), working_dir: text })
export const Sessions = list(v.object({ id: v.string(), title: text, created_at: text, working_dir: text }))
const command = v.union([v.string(), v.object({ description: text, instruction: text, agent: text })])
export const Config = v.object({
  agents: list(v.object({ Name: text, model: text, commands: v.nullish(v.record(v.string(), command), {}) })),
  models: v.nullish(v.record(v.string(), v.unknown()), {}),
})
export type Config = v.InferOutput<typeof Config>
export const Models = v.object({
  agent: text,
  models: list(v.object({ name: text, ref: v.string(), is_default: flag, is_current: flag })),
})
export type Models = v.InferOutput<typeof Models>
export const SessionStatus = v.object({ streaming: flag, num_messages: count })

const Envelope = v.object({ type: v.string(), timestamp: text })

/** `frame` is absent for the types that do not affect the transcript. Throws on a malformed frame. */
export function parseFrame(data: string): { at: number; frame?: WireFrame } {
  const json = parseJson(data)
  const { type, timestamp } = validate(Envelope, json)
  const at = timeOf(timestamp)
  if (!Object.hasOwn(FRAMES, type)) return { at }
  return { at, frame: { ...validate<object>(FRAMES[type as keyof Frames], json), type } as WireFrame }
}

/** 0 for a missing time, and for the year 0001 that Go writes in its place. */
export function timeOf(timestamp: string): number {
  return Math.max(0, Date.parse(timestamp) || 0)
}
