import * as v from 'valibot'
import { anything, list, parseTagged, recordOf, type Tagged, text } from '../fields'

const by = { subagentRunId: text, metadata: anything }
const words = v.object({ ...by, messageId: text, role: text, name: text, delta: text })
const content = v.object({ ...words.entries, delta: v.string() })
const call = { ...by, toolCallId: text, toolCallName: text, parentMessageId: text, delta: text }
const activity = { ...by, messageId: text, activityType: text }
const usage = { usage: list(v.unknown()) }

const interrupt = v.object({
  ...by,
  id: v.string(),
  reason: text,
  message: text,
  toolCallId: text,
  responseSchema: anything,
  expiresAt: text,
})

const toolCall = v.looseObject({ id: v.string(), function: v.looseObject({ name: text, arguments: text }) })
const message = v.looseObject({
  id: v.string(),
  role: v.string(),
  content: anything,
  subagentRunId: v.nullish(v.string()),
  toolCalls: v.nullish(v.array(toolCall)),
  toolCallId: v.nullish(v.string()),
})

const EVENTS = {
  RUN_STARTED: v.object({ threadId: text, runId: text }),
  RUN_FINISHED: v.object({
    runId: text,
    ...usage,
    result: anything,
    metadata: anything,
    outcome: v.nullish(
      v.object({ type: v.string(), interrupts: list(interrupt), pendingToolCallIds: list(v.string()) }),
    ),
  }),
  RUN_ERROR: v.object({ ...usage, message: text, code: text }),
  TEXT_MESSAGE_START: words,
  TEXT_MESSAGE_CONTENT: content,
  TEXT_MESSAGE_CHUNK: words,
  TEXT_MESSAGE_END: v.object({ ...words.entries, rawEvent: anything }),
  REASONING_START: words,
  REASONING_MESSAGE_START: words,
  REASONING_MESSAGE_END: words,
  REASONING_MESSAGE_CONTENT: content,
  REASONING_MESSAGE_CHUNK: words,
  THINKING_TEXT_MESSAGE_CONTENT: content,
  REASONING_ENCRYPTED_VALUE: v.object({ entityId: v.string(), encryptedValue: v.string() }),
  TOOL_CALL_START: v.object({ ...call, toolCallId: v.string() }),
  TOOL_CALL_ARGS: v.object({ ...call, toolCallId: v.string() }),
  TOOL_CALL_CHUNK: v.object(call),
  TOOL_CALL_END: v.object({ ...call, toolCallId: v.string() }),
  TOOL_CALL_RESULT: v.object({ ...by, messageId: text, toolCallId: v.string(), content: anything }),
  SUBAGENT_STARTED: v.object({
    subagentRunId: v.string(),
    name: text,
    parentToolCallId: text,
    parentSubagentRunId: text,
  }),
  SUBAGENT_FINISHED: v.object({ ...by, outcome: v.nullish(v.object({ type: text })) }),
  SUBAGENT_ERROR: v.object({ ...by, message: text }),
  MESSAGES_SNAPSHOT: v.object({ messages: v.array(message) }),
  STATE_SNAPSHOT: v.object({ ...by, snapshot: anything }),
  STATE_DELTA: v.object({ ...by, delta: v.array(v.unknown()) }),
  CUSTOM: v.object({ ...by, name: text, value: anything, rawEvent: anything }),
  ACTIVITY_SNAPSHOT: v.object({ ...activity, content: anything, replace: v.nullish(v.boolean(), true) }),
  ACTIVITY_DELTA: v.object({ ...activity, patch: list(v.unknown()) }),
}

/** These event types are valid, but do not affect what Upshot shows. */
export const SILENT = /^(STEP_|THINKING_|REASONING_|RAW$)/

export type WireEvent = Tagged<typeof EVENTS>
export type EventOfType<Type extends WireEvent['type']> = Extract<WireEvent, { type: Type }>
export type Interrupt = v.InferOutput<typeof interrupt>
export type Message = v.InferOutput<typeof message>

/** Throws on a malformed event. */
export function parseEvent(data: string): { type: string; frame?: WireEvent } {
  return parseTagged(EVENTS, data)
}

/** A role from a later version is read as the default one. */
export function roleOf(role: string): string {
  return ['user', 'system', 'developer', 'tool', 'reasoning'].includes(role) ? role : 'assistant'
}

/** Content is text, or a list of parts. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : content ? JSON.stringify(content) : ''
  return content
    .map(recordOf)
    .map(({ type, text }) => (typeof text === 'string' ? text : `[${String(type)}]`))
    .join('\n')
}

/** What an assistant's stored message says. Its parts are one text, and reasoning is no part of that. */
export function spokenText(content: unknown): string {
  if (!Array.isArray(content)) return textOf(content)
  const parts = content.map(recordOf).filter(({ type }) => !/think|thought|reason/.test(String(type)))
  return parts.map(({ text }) => (typeof text === 'string' ? text : '')).join('')
}

/** A response may replay earlier runs. Upshot's run ids share a prefix, which tells them from the server's ids. */
const RUN_MARK = '0b5407'

export function isOurRun(runId: string): boolean {
  return runId.startsWith(RUN_MARK)
}

export function newRunId(): string {
  const digit = (): string => Math.floor(Math.random() * 16).toString(16)
  return RUN_MARK + 'xx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, digit)
}
