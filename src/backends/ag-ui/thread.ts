import type { Ask, Reply } from '../../transcript/events'
import type { Entry, HistoryBuilder, PastExchange } from '../backend'
import { recordOf } from '../fields'
import { NO_RESULT, savedReply, savedText } from '../history'
import { partsOf } from '../prompt-parts'
import { callFor } from './interrupts'
import { patchBetween, patched } from './patch'
import { interruptInCustom, interruptsAt, langGraphValueOf } from './vendors'
import { type EventOfType, type Interrupt, isOurRun, type Message, parseEvent, roleOf, type WireEvent } from './wire'

type Call = NonNullable<Message['toolCalls']>[number]

/** What one exchange has changed. The first `unchanged` messages stay, and `messages` replace the rest. */
type Saved = {
  unchanged: number
  messages: Message[]
  statePatch: unknown[]
  interrupts: Interrupt[]
  asks: [id: string, ask: Ask][]
  replies: [askId: string, reply: Reply][]
  runs: string[]
}

function contentOf(prompt: PastExchange['prompt']): unknown {
  const { words, media } = partsOf(prompt)
  const parts = media.map(({ kind, data, mediaType }) => ({
    type: kind === 'pdf' ? 'document' : kind,
    source: { type: 'data', value: data, mimeType: mediaType },
  }))
  return parts.length > 0 ? [{ type: 'text', text: words }, ...parts] : words
}

/** Each event's metadata is merged into its message or call, key by key. */
function withMetadata(owner: Record<string, unknown>, { metadata }: { metadata?: unknown }): void {
  if (metadata) owner.metadata = { ...recordOf(owner.metadata), ...recordOf(metadata) }
}

/** Another id of the same form, since some servers take only UUIDs. */
function nextId(id: string): string {
  return id.slice(0, -4) + ((Number.parseInt(id.slice(-4), 16) || 0) + 1).toString(16).padStart(4, '0').slice(-4)
}

/** A thread's messages, kept under the server's ids because the server may match them against its stored ones. */
export class Thread implements HistoryBuilder {
  id: string
  state: unknown = {}
  /** The interrupts that no later run has answered. */
  interrupts: Interrupt[] = []
  asks = new Map<string, Ask>()
  replies = new Map<string, Reply>()
  private all: Message[] = []
  private readonly runs = new Set<string>()
  private replayed = false
  private runId = ''
  private customs: Interrupt[] = []
  /** Where in `all` this run began: a server may use an id again in a later one. */
  private runStart = 0
  /** This run's messages and calls, by id. */
  private runMessages = new Map<string, Message>()
  private runCalls = new Map<string, Call>()
  private lastCall?: Call
  /** The thread as it was just after the last prompt, which `save` compares with. */
  private base = { messages: [] as Message[], state: {} as unknown, runs: 0 }

  constructor(past: readonly PastExchange[], id: string) {
    this.id = id
    for (const [index, exchange] of past.entries()) {
      // A paused graph ignores a new prompt, and resuming it would run what the person has stopped. So a new thread starts.
      if (this.interrupts.some(langGraphValueOf)) [this.id, this.interrupts] = [nextId(this.id), []]
      this.all.push({ id: `${id}-${index + 1}`, role: 'user', content: contentOf(exchange.prompt) })
      // A run changes only its own messages in place, so a shallow copy stays as it is.
      this.base =
        index === past.length - 1 ? { messages: [...this.all], state: this.state, runs: this.runs.size } : this.base
      const saved = savedReply<Saved>(exchange, 'ag-ui')
      if (saved) this.restore(saved)
      const content = savedText(exchange)
      if (content) this.all.push({ id: `${id}-${index + 1}-reply`, role: 'assistant', content })
    }
    this.startRunAt(this.all.length)
  }

  private startRunAt(index: number): void {
    const messages = this.all.slice(index)
    const calls = messages.flatMap(({ toolCalls }) => toolCalls ?? [])
    this.runStart = index
    this.runMessages = new Map(messages.map((it) => [it.id, it]))
    this.runCalls = new Map(calls.map((it) => [it.id, it]))
    this.lastCall = calls.at(-1)
  }

  private restore({ unchanged, messages, statePatch, interrupts, asks, replies, runs }: Saved): void {
    this.all = [...this.all.slice(0, unchanged), ...messages]
    if (statePatch.length > 0) this.state = recordOf(patched({ state: this.state }, statePatch)).state
    this.interrupts = interrupts
    this.asks = new Map(asks)
    this.replies = new Map(replies)
    for (const run of runs) this.runs.add(run)
  }

  push(entry: Entry): void {
    if (entry.type === 'ask') this.asks.set(entry.ask.id, entry.ask)
    if (entry.type === 'ask') this.replies.delete(entry.ask.id)
    if (entry.type === 'result' && entry.byClient)
      this.addResult({
        messageId: '',
        toolCallId: entry.callId,
        content: entry.output,
        subagentRunId: '',
        metadata: undefined,
      })
    if (entry.type === 'reply') this.replies.set(entry.askId, entry.reply)
    try {
      const event = entry.type === 'frame' && parseEvent(entry.data).frame
      if (event) this.apply(event)
    } catch {
      // The decoder has already reported this frame.
    }
  }

  save(): PastExchange['reply'] {
    const { base, all, interrupts } = this
    const changed = all.findIndex(
      (it, at) => it !== base.messages[at] && patchBetween(base.messages[at] ?? {}, it).length > 0,
    )
    const unchanged = changed < 0 ? all.length : changed
    const isOpen = ([id]: [string, unknown]): boolean => interrupts.some((it) => id.startsWith(it.id))
    const data: Saved = {
      unchanged,
      messages: all.slice(unchanged),
      statePatch: patchBetween({ state: base.state }, { state: this.state }),
      interrupts,
      asks: [...this.asks].filter(isOpen),
      replies: [...this.replies].filter(isOpen),
      runs: [...this.runs].slice(base.runs),
    }
    return { protocol: 'ag-ui', data }
  }

  /** Every call gets a result, except a call that an open interrupt refers to. */
  messages(): Message[] {
    const answered = new Set(this.all.map(({ toolCallId }) => toolCallId))
    const waits = this.all.at(-1)?.role !== 'user' && this.interrupts.length > 0
    const lastPrompt = this.all.findLastIndex(({ role }) => role === 'user')
    return this.all.flatMap((message, index) => {
      if (
        message.role === 'activity' ||
        !(message.content || message.toolCalls?.length || message.toolCallId || message.encryptedValue)
      )
        return []
      const open = (message.toolCalls ?? []).filter(
        (call) =>
          !answered.has(call.id) &&
          !(waits && index > lastPrompt) &&
          !this.interrupts.some((it) => it.id === call.id || callFor(it, [call])),
      )
      for (const call of open) call.function.arguments = wholeJson(call.function.arguments)
      const { subagentRunId } = message
      return [
        message,
        ...open.map(({ id }) => ({
          id: `${id}-result`,
          role: 'tool',
          toolCallId: id,
          content: NO_RESULT,
          subagentRunId,
        })),
      ]
    })
  }

  private message(id: string, role: string, subagentRunId: string): Message {
    const isMeant = (it: Message, index: number): boolean =>
      index >= this.runStart && it.role === role && (it.subagentRunId ?? '') === subagentRunId
    const known = id ? this.runMessages.get(id) : this.all.findLast(isMeant)
    if (known) return known
    const message = {
      id: id || `message-${this.all.length}`,
      role,
      content: '',
      subagentRunId: subagentRunId || undefined,
    }
    this.all.push(message)
    this.runMessages.set(message.id, message)
    return message
  }

  private addCall(event: EventOfType<`TOOL_CALL_${'START' | 'ARGS' | 'CHUNK' | 'END'}`>): void {
    const { toolCallId: id, toolCallName: name, subagentRunId } = event
    let call = id ? this.runCalls.get(id) : this.lastCall
    if (!call && name) {
      // A result must follow the message that holds its call, so calls made together share one.
      const last = this.all.at(-1)
      const joins =
        last?.role === 'assistant' && (last.subagentRunId ?? '') === subagentRunId && this.all.length > this.runStart
      const holder =
        joins && (!event.parentMessageId || last.toolCalls)
          ? last
          : this.message(event.parentMessageId || id, 'assistant', subagentRunId)
      call = { id, type: 'function', function: { name, arguments: '' } }
      holder.toolCalls = [...(holder.toolCalls ?? []), call]
      this.runCalls.set(id, (this.lastCall = call))
    }
    if (!call) return
    call.function.arguments += event.delta
    withMetadata(call, event)
  }

  private addResult({
    messageId,
    toolCallId,
    content,
    subagentRunId,
    metadata,
  }: Pick<
    EventOfType<'TOOL_CALL_RESULT'>,
    'messageId' | 'toolCallId' | 'content' | 'subagentRunId' | 'metadata'
  >): void {
    const holder = this.all.findLastIndex(({ toolCalls }) => toolCalls?.some(({ id }) => id === toolCallId))
    if (holder < 0 || this.all.slice(holder).some((it) => it.toolCallId === toolCallId)) return
    let next = holder + 1
    while (this.all[next]?.role === 'tool') next++
    const result = { id: messageId || `${toolCallId}-result`, role: 'tool', toolCallId, content: content ?? '' }
    this.all.splice(next, 0, {
      ...result,
      metadata: metadata ?? undefined,
      subagentRunId: subagentRunId || undefined,
    })
  }

  private apply(event: WireEvent): void {
    if (event.type === 'RUN_STARTED') {
      this.replayed = isOurRun(event.runId) && this.runs.has(event.runId)
      this.runs.add(event.runId)
    }
    if (this.replayed) return
    switch (event.type) {
      case 'RUN_STARTED':
        this.interrupts = []
        this.customs = []
        this.runId = event.runId
        return this.startRunAt(this.all.length)
      case 'CUSTOM':
        this.customs = this.customs.concat(interruptInCustom(event, this.runId) ?? [])
        return
      case 'RUN_FINISHED': {
        const answered = new Set(this.all.map(({ toolCallId }) => toolCallId))
        const open = [...this.runCalls.values()].filter(({ id }) => !answered.has(id))
        const calls = open.map(({ id, function: { name, arguments: args } }) => ({ id, name, args }))
        this.interrupts = interruptsAt(event, this.customs, calls)
        return
      }
      case 'TEXT_MESSAGE_START':
      case 'TEXT_MESSAGE_CONTENT':
      case 'TEXT_MESSAGE_CHUNK':
      case 'TEXT_MESSAGE_END':
      case 'REASONING_MESSAGE_START':
      case 'REASONING_MESSAGE_END':
      case 'REASONING_MESSAGE_CONTENT':
      case 'REASONING_MESSAGE_CHUNK': {
        const role = event.type.startsWith('REASONING') ? 'reasoning' : roleOf(event.role)
        const message = this.message(event.messageId, role, event.subagentRunId)
        message.content = (typeof message.content === 'string' ? message.content : '') + event.delta
        if (event.name) message.name = event.name
        return withMetadata(message, event)
      }
      case 'REASONING_START':
        // Encrypted reasoning may come with no message inside the span.
        if (event.messageId) this.message(event.messageId, 'reasoning', event.subagentRunId)
        return
      case 'REASONING_ENCRYPTED_VALUE': {
        const owner = this.runCalls.get(event.entityId) ?? this.runMessages.get(event.entityId)
        if (owner) owner.encryptedValue = event.encryptedValue
        return
      }
      case 'TOOL_CALL_START':
      case 'TOOL_CALL_ARGS':
      case 'TOOL_CALL_CHUNK':
      case 'TOOL_CALL_END':
        return this.addCall(event)
      case 'TOOL_CALL_RESULT':
        return this.addResult(event)
      case 'MESSAGES_SNAPSHOT':
        return this.takeSnapshot(event.messages)
      case 'STATE_SNAPSHOT':
        if (!event.subagentRunId && event.snapshot !== undefined) this.state = event.snapshot
        return
      case 'STATE_DELTA':
        if (!event.subagentRunId) this.state = patched(this.state, event.delta)
        return
      default:
    }
  }

  /** A snapshot that holds no prompt is of this run alone. */
  private takeSnapshot(messages: readonly Message[]): void {
    if (messages.length === 0) return
    const kept = messages.some(({ role }) => role === 'user') ? [] : this.all.slice(0, this.runStart)
    const ids = new Set(messages.map(({ id }) => id))
    this.all = [...kept.filter(({ id }) => !ids.has(id)), ...messages.map(withKnownParts)]
    this.startRunAt(this.all.findLastIndex(({ role }) => role === 'user') + 1)
  }
}

/** A server would refuse a prompt with a part of a type from a later version. */
function withKnownParts(message: Message): Message {
  const { role, content } = message
  if (role !== 'user' || !Array.isArray(content)) return message
  const isKnown = (part: unknown): boolean =>
    /^(text|image|audio|video|document|binary)$/.test(String(recordOf(part).type))
  return { ...message, content: content.filter(isKnown) }
}

/** A call that was stopped midway has half its arguments, which a server would fail to parse. */
function wholeJson(text: string): string {
  try {
    JSON.parse(text)
    return text
  } catch {
    return '{}'
  }
}
