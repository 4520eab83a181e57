import { parseJson } from '../../transcript/limits'
import { Decoder } from '../decoder'
import { jsonIn, messageIn, recordOf, usageIn } from '../fields'
import { finishReasonOf } from '../finish-reasons'
import { joined } from '../messages'
import { sourceEvent } from '../source'
import type { OpenTurn, TrackedCall } from '../turns'
import { validate } from '../validate'
import { Chunk, Delta, partsOf, textOf, type WireCall } from './wire'

const FAILURE = /(^|_)error$|^(abort|cancell?ed|timeout|insufficient_system_resource)$/

type Run = {
  /** Gemini flags a chunk as a thought, and may also tag it. */
  tagsThoughts?: boolean
  sources: Set<string>
  byIndex: Map<number, TrackedCall>
  /** The calls that words have followed. */
  overtaken: Set<TrackedCall>
  announced?: true
  refused?: true
  /** The turn with calls that the open one follows in the same response. */
  before?: OpenTurn
  reason?: string
  /** Some gateways put `stop` on every chunk, so one that comes with words counts only if no more follow. */
  stop?: 'pending' | 'meaningless'
  usage?: unknown
}

const newRun = (): Run => ({ sources: new Set(), byIndex: new Map(), overtaken: new Set() })

/** Chat Completions: https://platform.openai.com/docs/api-reference/chat-streaming */
export class OpenAiDecoder extends Decoder {
  private run = newRun()

  protected read(data: string): void {
    if (this.over) this.endRun()
    if (data.trim() === '[DONE]') {
      if (this.run.stop) this.finish('stop')
      if (!this.ending) this.onViolation('No chunk gave a finish reason.')
      this.ending ??= { kind: 'done' }
      this.over = true
      return
    }
    const json = parseJson(data)
    const { object, model, choices, usage, error, citations, search_results } = validate(Chunk, json)
    if (error || object === 'error') this.fail(error || json)
    // A running total may come with every chunk.
    this.run.usage = usage ?? this.run.usage
    const choice = choices.find(({ index }) => !index)
    if (!choice) return
    if (!this.run.announced) this.emit({ type: 'session', id: this.rootId, agent: model })
    this.run.announced = true
    if (choice.delta) this.readDelta(choice.delta)
    else if (choice.message) this.readWhole(choice.message)
    for (const url of citations) this.cite(search_results.find((it) => it.url === url) ?? { url, title: '' })
    for (const result of search_results) this.cite(result)
    const reason = choice.finish_reason.toLowerCase()
    if (reason === 'null') this.onViolation('A finish reason is the string "null".')
    else if (reason === 'stop' && choice.delta?.content.length) this.run.stop ??= 'pending'
    else if (reason) this.finish(choice.finish_reason)
  }

  /** A whole message that follows deltas only repeats them. */
  private readWhole(message: unknown): void {
    if (this.run.reason || this.turns.of(this.rootId)) return
    this.onViolation('A chunk has "message" in place of "delta".')
    this.readDelta(validate(Delta, message))
  }

  private fail(error: unknown): void {
    const { code, type } = recordOf(error)
    const name = [code, type].find((it) => typeof it === 'string')
    this.ending = { kind: 'failed', code: name, message: messageIn(error) ?? JSON.stringify(error) }
  }

  private readDelta(delta: Delta): void {
    const { content, reasoning, reasoning_content, reasoning_text, reasoning_details, thinking, refusal } = delta
    if (delta.role === 'tool') return this.addResult(delta)
    const details = reasoning_details.map(({ text, summary }) => text || summary).join('')
    // A server that has several of these fields repeats one in the others.
    this.say('reasoning', reasoning_content || reasoning || reasoning_text || thinking || details)
    for (const { type, text, thinking: thought, summary } of partsOf(content)) {
      this.say('reasoning', textOf(thought) || textOf(summary))
      this.run.tagsThoughts ||= text.includes('<thought>')
      const isFlagged = delta.extra_content?.google?.thought && !this.run.tagsThoughts
      this.say(isFlagged || /think|thought|reason/.test(type) ? 'reasoning' : 'text', text)
    }
    if (refusal) this.run.refused = true
    this.say('text', refusal)
    this.say('text', delta.audio?.transcript ?? '')
    for (const call of delta.tool_calls) this.addCall(call)
    for (const { url_citation: cited } of delta.annotations) if (cited) this.cite(cited)
    for (const { url } of delta.images.map((image) => image.image_url))
      this.emit(sourceEvent({ url, title: '', mediaType: /^data:([^;,]+)/.exec(url)?.[1] ?? 'image/*' }))
  }

  /** A server that runs its own tools may stream each result as a message. */
  private addResult({ tool_call_id: id, content }: Delta): void {
    const callId = id || this.turns.unanswered()[0]?.id
    if (callId) this.turns.answer(callId, 'ok', textOf(content))
  }

  /** Some servers repeat all their sources with every chunk. */
  private cite(source: { url: string; title: string }): void {
    if (!this.run.sources.has(source.url)) this.emit(sourceEvent(source))
    this.run.sources.add(source.url)
  }

  private say(type: 'text' | 'reasoning', delta: string): void {
    if (/\S/.test(delta)) this.goOn()
    const turn = this.turns.of(this.rootId)
    this.turns.say(type, this.rootId, delta)
    if (turn === this.turns.of(this.rootId)) return
    this.run.before = turn
    if (/\S/.test(delta)) this.run.overtaken = new Set(this.turns.unanswered())
  }

  /** A server that runs its own tools can give each step a finish reason, so the run is not over after all. */
  private goOn(): void {
    if (this.run.stop) this.run.stop = 'meaningless'
    if (this.run.reason === 'stop' || this.run.stop) this.onViolation('More came after a finish reason of "stop".')
    if (this.ending?.kind === 'done') this.ending = undefined
    this.run.reason = undefined
  }

  /** A new id is a new call, since some servers leave the index out and others repeat it. */
  private addCall({ index, id, function: { name, arguments: args } }: WireCall): void {
    const { byIndex } = this.run
    if (typeof index !== 'number') this.onViolation('A tool call has no index.')
    let call = id ? this.turns.calls.get(id) : byIndex.get(index ?? 0)
    // With no id, a name after whole arguments can only start another call.
    const isRepeat = call && !id && args && jsonIn(call.args) !== undefined
    if (!call || (name && call.name && (name !== call.name || isRepeat || !this.turns.isInOpenTurn(call)))) {
      if (!id) this.onViolation('A tool call has no id.')
      this.goOn()
      call = this.turns.startCall(this.rootId, id || `call-${this.turns.calls.size + 1}`, name)
    }
    call.name ||= name
    byIndex.set(index ?? 0, call)
    this.turns.addArguments(call, typeof args === 'string' ? args : args ? JSON.stringify(args) : '')
  }

  private finish(given: string): void {
    const { run, rootId, turns } = this
    if (FAILURE.test(given.toLowerCase())) {
      if (this.ending?.kind !== 'failed') this.fail(`The model stopped with the reason "${given}".`)
      return
    }
    if (run.reason) return
    const reason = run.refused ? 'refusal' : finishReasonOf(given)
    if (reason === 'stop' && turns.hasCalls(rootId)) this.onViolation('A turn with tool calls finished with "stop".')
    if (reason === 'tool_calls' && run.before && !turns.hasCalls(rootId)) {
      // The words after the calls were part of the same response, not an answer to their results.
      const text = [joined(run.before.messages), turns.textOf(rootId)].filter(Boolean).join('\n\n')
      turns.discard(rootId)
      this.emit({ type: 'revise', sessionId: rootId, text })
      for (const call of run.before.calls) run.overtaken.delete(call)
    }
    turns.finish(rootId, reason, reason === given ? {} : { signal: given })
    run.reason = reason || given
    this.ending ??= { kind: 'done' }
  }

  protected onRunEnd(): void {
    const { run, turns } = this
    if (run.stop === 'pending') this.finish('stop')
    if (this.ending && !this.over) this.onViolation('The stream did not end with [DONE].')
    if (this.ending?.kind === 'done') {
      // A call was either run by the server, which then went on, or left to the client.
      for (const call of turns.unanswered()) turns.answer(call.id, run.overtaken.has(call) ? 'unreported' : 'not_run')
    }
    const usage = usageIn(run.usage)
    if (usage) this.emit({ type: 'usage', sessionId: this.rootId, usage })
    this.run = newRun()
  }
}
