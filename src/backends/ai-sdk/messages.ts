import type { EventOf } from '../../transcript/events'
import type { HistoryBuilder, PastExchange } from '../backend'
import { jsonIn, recordOf } from '../fields'
import { NO_RESULT, savedReply, savedText } from '../history'
import { partsOf } from '../prompt-parts'
import { type Chunk, parseChunk } from './wire'

type Fields = Record<string, unknown>
type Part = Fields & { type: string; text?: string; approval?: Fields }
export type Message = { id: string; role: 'user' | 'assistant'; parts: Part[]; metadata?: unknown }

const KEPT_WHOLE = /^(file|reasoning-file|source-url|source-document|custom|steering-message|data-.*)$/

function pick(json: Fields, ...names: string[]): Fields {
  return Object.fromEntries(
    names.filter((name) => (json[name] ?? undefined) !== undefined).map((name) => [name, json[name]]),
  )
}

const callKey = (toolCallId: string): string => `call ${toolCallId}`

/** What a later chunk names a part by. */
function keyOf({ type, id, toolCallId }: Part): string | undefined {
  if (KEPT_WHOLE.test(type)) return id === undefined ? undefined : JSON.stringify([type, id])
  return typeof toolCallId === 'string' ? callKey(toolCallId) : undefined
}

/** Builds an assistant's message from its chunks, with the signatures and provider data that the server needs back. */
class Assistant {
  readonly message: Message
  private readonly open = new Map<string, Part>()
  /** The last part with each key, so that a chunk costs the same however long the message is. */
  private readonly known = new Map<string, Part>()

  constructor(message: Message = { id: '', role: 'assistant', parts: [] }) {
    this.message = message
    this.keepParts(message.parts.length)
  }

  private keepParts(count: number): void {
    this.known.clear()
    for (const part of this.message.parts.splice(0).slice(0, count)) this.add(part)
  }

  private add(part: Part): Part {
    this.message.parts.push(part)
    const key = keyOf(part)
    if (key) this.known.set(key, part)
    return part
  }

  read(data: string): void {
    const { type, json, frame } = parseChunk(data)
    const { message } = this
    if (json.messageMetadata) message.metadata = { ...recordOf(message.metadata), ...recordOf(json.messageMetadata) }
    if (KEPT_WHOLE.test(type) && !json.transient) {
      const part = { type, ...json }
      const earlier = this.known.get(keyOf(part) ?? '')
      if (earlier) Object.assign(earlier, json)
      else this.add(part)
    } else if (frame?.type === 'start') message.id = frame.messageId || message.id
    else if (type === 'start-step') this.add({ type: 'step-start' })
    else if (type === 'reset-step') this.keepParts(message.parts.findLastIndex((it) => it.type === 'step-start') + 1)
    else if (frame && 'id' in frame) this.addWords(frame, json)
    else if (frame?.type === 'tool-approval-response') this.decide(frame.approvalId, frame.approved, frame.reason)
    else if (frame && 'toolCallId' in frame) this.addToCall(frame, json)
  }

  private addWords(chunk: Chunk & { id: string }, json: Fields): void {
    const type = chunk.type.startsWith('text') ? 'text' : 'reasoning'
    const key = `${type}:${chunk.id}`
    const part = (!chunk.type.endsWith('start') && this.open.get(key)) || this.add({ type, text: '', state: 'done' })
    this.open.set(key, part)
    if (json.providerMetadata || json.citations) Object.assign(part, pick(json, 'providerMetadata', 'citations'))
    if ('delta' in chunk) part.text += chunk.delta
  }

  private addToCall(chunk: Chunk & { toolCallId: string }, json: Fields): void {
    const { toolCallId } = chunk
    let part = this.known.get(callKey(toolCallId))
    if ('toolName' in chunk && part?.state !== 'input-streaming') {
      const named = json.dynamic
        ? { type: 'dynamic-tool', toolName: chunk.toolName }
        : { type: `tool-${chunk.toolName}` }
      part = this.add({ ...named, toolCallId, state: 'input-streaming' })
    }
    if (!part || chunk.type === 'tool-input-delta') return
    const side = chunk.type.startsWith('tool-output') ? 'resultProviderMetadata' : 'callProviderMetadata'
    Object.assign(
      part,
      pick(json, 'providerExecuted', 'title', 'toolMetadata', 'input'),
      pick({ [side]: json.providerMetadata }, side),
    )
    if (chunk.type === 'tool-input-available')
      Object.assign(part, { state: 'input-available', input: chunk.input ?? {} })
    if (chunk.type === 'tool-output-denied') part.state = 'output-denied'
    if ('errorText' in chunk) Object.assign(part, { state: 'output-error', errorText: chunk.errorText })
    if (chunk.type === 'tool-output-available' && !chunk.preliminary)
      Object.assign(part, { state: 'output-available', output: chunk.output ?? null })
    if (chunk.type === 'tool-approval-request') {
      const renamed = pick(
        { descriptor: json.approvalDescriptor, requestReason: json.reason },
        'descriptor',
        'requestReason',
      )
      const approval = {
        id: chunk.approvalId,
        ...renamed,
        ...pick(json, 'signature', 'isAutomatic', 'inputSchemaInput'),
      }
      Object.assign(part, { state: 'approval-requested', approval })
    }
  }

  addClientResult({ callId, output, outcome }: EventOf<'result'>): void {
    const part = this.known.get(callKey(callId))
    const result =
      outcome === 'ok'
        ? { state: 'output-available', output: jsonIn(output) ?? output }
        : { state: 'output-error', errorText: output }
    if (part) Object.assign(part, result)
  }

  decide(approvalId: string, approved: boolean, reason?: string): void {
    const part = this.message.parts.findLast(({ approval }) => approval?.id === approvalId)
    if (part)
      Object.assign(part, {
        state: 'approval-responded',
        approval: { ...part.approval, approved, reason: reason || undefined },
      })
  }
}

/** The server refuses a history with a call that is still open, unless the request is the reply to its approval. */
function closed(part: Part, resumes: boolean): Part | [] {
  const { state, approval, ...rest } = part
  if (part.text === '' && !part.providerMetadata) return []
  if (!part.toolCallId || String(state).startsWith('output-') || (resumes && state === 'approval-responded'))
    return part
  if (state === 'input-streaming') return []
  if (approval?.approved === false) return { ...part, state: 'output-denied' }
  return { ...rest, state: 'output-error', errorText: NO_RESULT }
}

export function buildHistory(past: readonly PastExchange[]): HistoryBuilder {
  const assistant = new Assistant(savedReply<Message>(past.at(-1) as PastExchange, 'ai-sdk'))
  return {
    push(entry) {
      if (entry.type === 'result' && entry.byClient) assistant.addClientResult(entry)
      if (entry.type === 'reply') {
        const { askId, reply } = entry
        assistant.decide(askId, reply.decision === 'approve', reply.decision === 'reject' ? reply.reason : undefined)
      }
      try {
        if (entry.type === 'frame' && entry.data !== '[DONE]') assistant.read(entry.data)
      } catch {
        // The decoder has already reported this frame.
      }
    },
    save: () => ({ protocol: 'ai-sdk', data: assistant.message }),
  }
}

export function messagesOf(chatId: string, past: readonly PastExchange[]): Message[] {
  return past.flatMap((exchange, index): Message[] => {
    const id = `${chatId}-${index + 1}`
    const { words, media } = partsOf(exchange.prompt)
    const files = media.map(({ name, mediaType, url }) => ({ type: 'file', filename: name, mediaType, url }))
    const prompt: Message = { id, role: 'user', parts: [{ type: 'text', text: words }, ...files] }
    const text = savedText(exchange)
    const reply: Message | undefined = text
      ? { id: '', role: 'assistant', parts: [{ type: 'text', text }] }
      : savedReply(exchange, 'ai-sdk')
    const parts = reply?.parts.flatMap((part) => closed(part, index === past.length - 1)) ?? []
    if (!reply || parts.every(({ type }) => type === 'step-start')) return [prompt]
    return [prompt, { ...reply, id: reply.id || `${id}-reply`, parts }]
  })
}
