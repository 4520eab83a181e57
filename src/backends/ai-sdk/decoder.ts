import type { Usage } from '../../transcript/events'
import { Decoder } from '../decoder'
import { recordOf, usageIn } from '../fields'
import { finishReasonOf } from '../finish-reasons'
import { sourceEvent } from '../source'
import type { TrackedCall } from '../turns'
import { Outputs } from './outputs'
import { type Chunk, type ChunkOf, dataPartIn, parseChunk } from './wire'

const CONTENT = /^(start-step|text-delta|reasoning-delta|tool-input-)/

const FAILURES = /^(error|interrupted)$/

type Run = {
  openParts: Set<string>
  announced?: true
  /** A step holds a call that the server has still to run, so any words after it belong to the same turn. */
  awaitsTool?: boolean
  /** More than one step is open while a server merges the streams of several agents. */
  openSteps: number
  /** The reason of a `finish` that came while another agent was still writing. */
  earlyReason?: string
  /** The message of each open text part. Parts that follow one another in a step are one message. */
  texts: Map<string, string>
  message: number
  finished?: true
  usage?: Usage
}

const newRun = (): Run => ({ openParts: new Set(), texts: new Map(), message: 0, openSteps: 0 })

/** The UI message stream: https://ai-sdk.dev/docs/ai-sdk-ui/stream-protocol */
export class AiSdkDecoder extends Decoder {
  private run = newRun()
  private readonly outputs = new Outputs(this.turns, (event) => this.emit(event))

  protected read(data: string): void {
    if (this.over) this.endRun()
    if (data.trim() === '[DONE]') {
      if (!this.run.finished && !this.ending) this.onViolation('The stream has no "finish" chunk.')
      this.ending ??= { kind: 'done' }
      this.over = true
      return
    }
    const { type, json, frame } = parseChunk(data)
    if (!frame && !type.startsWith('data-')) return this.onViolation(`The chunk type "${type}" is unknown.`)
    if (!this.run.announced) this.emit({ type: 'session', id: this.rootId, agent: '' })
    this.run.announced = true
    if (!frame) return this.emit({ type: 'data', ...dataPartIn(type, json) })
    // Streams that a server merges each bring a `finish` of their own.
    if (this.ending?.kind === 'done' && CONTENT.test(type)) this.ending = undefined
    if ('messageMetadata' in frame) {
      const metadata = recordOf(frame.messageMetadata)
      this.run.usage = usageIn(metadata.totalUsage ?? metadata.usage ?? metadata) ?? this.run.usage
    }
    this.apply(frame)
  }

  private apply(chunk: Chunk): void {
    const { run, turns, rootId } = this
    switch (chunk.type) {
      case 'start-step':
      case 'finish-step':
        // The last step's turn stays open, since only `finish` gives its reason.
        if (chunk.type === 'start-step') this.startStep()
        else this.finishStep()
        run.awaitsTool = false
        return
      case 'reset-step':
        this.asks = this.asks.filter(({ callId }) => !turns.of(rootId)?.calls.some(({ id }) => id === callId))
        run.awaitsTool = false
        return turns.discard(rootId)
      case 'text-start':
      case 'reasoning-start':
        if (chunk.type === 'text-start' && !run.texts.has(chunk.id)) this.startText(chunk.id)
        return void run.openParts.add(chunk.id)
      case 'text-end':
        for (const { source } of chunk.citations) if (source.url || source.title) this.emit(sourceEvent(source))
        return this.endText(chunk.id)
      case 'text-delta':
      case 'reasoning-delta':
        return this.say(chunk)
      case 'source-url':
        return this.emit(sourceEvent({ url: chunk.url, title: chunk.title }))
      case 'source-document':
        return this.emit(sourceEvent({ title: chunk.title || chunk.filename }))
      case 'file':
        return this.emit(sourceEvent({ url: chunk.url, title: chunk.filename, mediaType: chunk.mediaType }))
      case 'steering-message':
        turns.finish(rootId)
        return this.emit({ type: 'prompt', from: 'steer', text: chunk.parts.map(({ text }) => text).join('\n') })
      case 'error':
        if (this.ending?.kind !== 'failed') this.ending = { kind: 'failed', message: chunk.errorText || undefined }
        return
      case 'abort':
        this.ending = { kind: 'cancelled', message: `The server ended the run${chunk.reason && ` (${chunk.reason})`}.` }
        return
      case 'finish':
        if (run.openSteps === 0 || run.texts.size === 0 || FAILURES.test(chunk.finishReason))
          return this.finish(chunk.finishReason)
        run.finished = true
        run.earlyReason = chunk.finishReason
        this.ending ??= { kind: 'done' }
        return
      default:
        return this.applyToCall(chunk)
    }
  }

  private applyToCall(chunk: Chunk): void {
    const { turns } = this
    switch (chunk.type) {
      case 'tool-input-start':
        return void this.callOf(chunk)
      case 'tool-input-delta': {
        const call = turns.calls.get(chunk.toolCallId)
        return call
          ? turns.addArguments(call, chunk.inputTextDelta)
          : this.onViolation('Arguments came before their call.')
      }
      case 'tool-input-available':
      case 'tool-input-error':
        turns.execute(
          this.callOf(chunk),
          typeof chunk.input === 'string' ? chunk.input : JSON.stringify(chunk.input ?? {}),
        )
        return chunk.type === 'tool-input-error' ? turns.answer(chunk.toolCallId, 'error', chunk.errorText) : undefined
      case 'tool-approval-request': {
        const { name: tool = '', args = '' } = turns.calls.get(chunk.toolCallId) ?? {}
        const about = { id: chunk.approvalId, sessionId: this.rootId, callId: chunk.toolCallId }
        if (!chunk.isAutomatic)
          this.asks.push({ ...about, kind: 'approval', tool, args, message: chunk.reason || undefined })
        return
      }
      case 'tool-approval-response':
        this.asks = this.asks.filter(({ id }) => id !== chunk.approvalId)
        return
      case 'tool-output-available':
        if (!chunk.preliminary) this.beforeResult(chunk.toolCallId)
        return this.outputs.add(chunk.toolCallId, chunk.output, chunk.preliminary)
      case 'tool-output-error':
        this.beforeResult(chunk.toolCallId)
        return turns.answer(chunk.toolCallId, 'error', chunk.errorText)
      case 'tool-output-denied':
        return turns.answer(chunk.toolCallId, 'rejected')
      default:
    }
  }

  /** Text that began while a call was open may be a sub-agent's. It gets a turn of its own, so it can be the answer. */
  private beforeResult(callId: string): void {
    const { run, turns, rootId } = this
    const call = turns.calls.get(callId)
    if (!call || !turns.isInOpenTurn(call)) return
    run.awaitsTool = false
    const inside = turns.of(rootId)?.messages.filter((it) => it.callsBefore > call.order && /\S/.test(it.text))
    turns.moveToNewTurn(rootId, inside ?? [])
    if (run.texts.size === 0) run.message++
  }

  private callOf(chunk: ChunkOf<'tool-input-start' | 'tool-input-available' | 'tool-input-error'>): TrackedCall {
    if (this.run.openSteps > 0 && !chunk.providerExecuted) this.run.awaitsTool = true
    if (this.run.texts.size === 0) this.run.message++
    const known = this.turns.calls.get(chunk.toolCallId)
    return known?.state === 'preparing' ? known : this.turns.startCall(this.rootId, chunk.toolCallId, chunk.toolName)
  }

  private say({ type, id, delta }: ChunkOf<'text-delta' | 'reasoning-delta'>): void {
    const { run, turns, rootId } = this
    if (!run.openParts.has(id)) this.onViolation(`A "${type}" came before the start of its part.`)
    const kind = type === 'text-delta' ? 'text' : 'reasoning'
    const message = run.texts.get(id) ?? String(run.message)
    if (run.awaitsTool) turns.append(kind, rootId, delta, message)
    else {
      // The provider has run this step's calls itself, so the words after them are another text.
      if (turns.hasCalls(rootId) && /\S/.test(delta)) turns.finish(rootId)
      turns.say(kind, rootId, delta, message)
    }
  }

  /** A server can merge the streams of several agents, and then one's step starts while another still writes. */
  private startStep(): void {
    const { run, turns, rootId } = this
    run.message++
    run.openSteps++
    if (run.texts.size > 0 && !turns.hasCalls(rootId)) return
    run.texts.clear()
    turns.finish(rootId)
  }

  /** The end of the only open step also ends the parts that lack a `text-end`. */
  private finishStep(): void {
    const { run } = this
    run.openSteps = Math.max(0, run.openSteps - 1)
    if (run.openSteps === 0) for (const part of run.texts.keys()) this.endText(part)
  }

  private startText(part: string): void {
    const { run, turns, rootId } = this
    const overlaps = run.texts.size > 0
    const message = String(overlaps ? ++run.message : run.message)
    run.texts.set(part, message)
    // Within one step, a part that starts after another's text belongs to the same response.
    turns.startMessage(rootId, message, overlaps && run.openSteps === 1 && turns.textOf(rootId) !== '')
  }

  private endText(part: string): void {
    const message = this.run.texts.get(part)
    this.run.texts.delete(part)
    if (message !== undefined) this.turns.endMessage(this.rootId, message)
  }

  private finish(reason: string): void {
    this.run.finished = true
    this.run.earlyReason = undefined
    if (reason === 'error') this.ending ??= { kind: 'failed' }
    if (reason === 'interrupted') this.ending ??= { kind: 'cancelled', message: 'The model was interrupted.' }
    if (this.ending && this.ending.kind !== 'done') return
    // With an ask still to come, nothing said so far is the answer.
    const waits = this.asks.length > 0 && reason === 'stop'
    const family = finishReasonOf(reason)
    for (const part of this.run.texts.keys()) this.endText(part)
    this.turns.finish(this.rootId, waits || !family ? undefined : family, family === reason ? {} : { signal: reason })
    this.ending = { kind: 'done' }
  }

  protected onRunEnd(): void {
    const { run, turns } = this
    if (run.earlyReason !== undefined && this.ending) this.finish(run.earlyReason)
    if (this.ending && !this.over) this.onViolation('The stream did not end with [DONE].')
    this.asks = this.asks.filter(({ callId }) => turns.calls.get(callId ?? '')?.state !== 'answered')
    if (this.ending?.kind === 'done') {
      if (this.asks.length > 0) turns.finish(this.rootId)
      // The server has left these to a client that has such a tool.
      const left = turns.unanswered().filter(({ id }) => !this.asks.some(({ callId }) => callId === id))
      for (const { id } of left) turns.answer(id, 'not_run')
    }
    if (run.usage) this.emit({ type: 'usage', sessionId: this.rootId, usage: run.usage })
    this.run = newRun()
  }
}
