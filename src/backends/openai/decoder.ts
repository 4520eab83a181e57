import { parseJson } from '../../transcript/limits'
import { Decoder } from '../decoder'
import { messageIn, recordOf, usageIn } from '../fields'
import { sourceEvent } from '../source'
import type { OpenTurn, TrackedCall } from '../turns'
import { validate } from '../validate'
import { type Piece, ThinkBlock } from './think-block'
import { Chunk, Delta, type WireCall } from './wire'

const REASONS = new Map([
  ['content_filter', 'refusal'],
  ['safety', 'refusal'],
  ['function_call', 'tool_calls'],
  ['max_tokens', 'length'],
  ['model_length', 'length'],
  ['end_turn', 'stop'],
  ['eos', 'stop'],
])
const FAILURE = /(^|_)error$|^(abort|cancell?ed|timeout|insufficient_system_resource)$/

type Run = {
  think: ThinkBlock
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

const newRun = (): Run => ({ think: new ThinkBlock(), byIndex: new Map(), overtaken: new Set() })

/** Chat Completions: https://platform.openai.com/docs/api-reference/chat-streaming */
export class OpenAiDecoder extends Decoder {
  private run = newRun()

  protected read(data: string): void {
    if (this.over) this.endRun()
    if (data.trim() === '[DONE]') {
      if (this.run.stop) this.finish('stop')
      if (!this.ending) this.depart('No chunk gave a finish reason.')
      this.ending ??= { kind: 'done' }
      this.over = true
      return
    }
    const json = parseJson(data)
    const { object, model, choices, usage, error } = validate(Chunk, json)
    if (error || object === 'error') this.fail(error || json)
    // A running total may come with every chunk.
    this.run.usage = usage ?? this.run.usage
    const choice = choices.find(({ index }) => !index)
    if (!choice) return
    if (!this.run.announced) this.emit({ type: 'session', id: this.rootId, agent: model })
    this.run.announced = true
    if (choice.delta) this.readDelta(choice.delta)
    else if (choice.message) this.readWhole(choice.message)
    const reason = choice.finish_reason.toLowerCase()
    if (reason === 'null') this.depart('A finish reason is the string "null".')
    else if (reason === 'stop' && choice.delta?.content.length) this.run.stop ??= 'pending'
    else if (reason) this.finish(reason)
  }

  /** After deltas it only repeats them. */
  private readWhole(message: unknown): void {
    if (this.run.reason || this.turns.of(this.rootId)) return
    this.depart('A chunk has "message" in place of "delta".')
    this.readDelta(validate(Delta, message))
  }

  private fail(error: unknown): void {
    const { code, type } = recordOf(error)
    const name = [code, type].find((it) => typeof it === 'string')
    this.ending = { kind: 'failed', code: name, message: messageIn(error) ?? JSON.stringify(error) }
  }

  private readDelta({ content, reasoning, reasoning_content, refusal, tool_calls, annotations }: Delta): void {
    // A server that has both fields repeats one in the other.
    this.say([{ type: 'reasoning', delta: reasoning_content || reasoning }])
    for (const part of typeof content === 'string' ? [{ text: content, thinking: [] }] : content) {
      this.say(part.thinking.map(({ text }) => ({ type: 'reasoning', delta: text })))
      this.say(this.run.think.push(part.text))
    }
    if (refusal) this.run.refused = true
    this.say([{ type: 'text', delta: refusal }])
    for (const call of tool_calls) this.addCall(call)
    for (const { url_citation: cited } of annotations) if (cited) this.emit(sourceEvent(cited))
  }

  private say(pieces: readonly Piece[]): void {
    for (const { type, delta } of pieces) {
      if (/\S/.test(delta)) this.goOn()
      const turn = this.turns.of(this.rootId)
      this.turns.sayAfterCalls(type, this.rootId, delta)
      if (turn === this.turns.of(this.rootId)) continue
      this.run.before = turn
      if (/\S/.test(delta)) this.run.overtaken = new Set(this.turns.unanswered())
    }
  }

  /** A server that runs its own tools can give each step a finish reason, so the run is not over after all. */
  private goOn(): void {
    if (this.run.stop) this.run.stop = 'meaningless'
    if (this.run.reason === 'stop' || this.run.stop) this.depart('More came after a finish reason of "stop".')
    if (this.ending?.kind === 'done') this.ending = undefined
    this.run.reason = undefined
  }

  /** A new id is a new call, since some servers leave the index out and others repeat it. */
  private addCall({ index, id, function: { name, arguments: args } }: WireCall): void {
    const { byIndex, think } = this.run
    this.say(think.flush())
    if (typeof index !== 'number') this.depart('A tool call has no index.')
    let call = id ? this.turns.calls.get(id) : byIndex.get(index ?? 0)
    if (!call || (name && call.name && (name !== call.name || !this.turns.of(this.rootId)?.calls.includes(call)))) {
      if (!id) this.depart('A tool call has no id.')
      this.goOn()
      call = this.turns.startCall(this.rootId, id || `call-${this.turns.calls.size + 1}`, name)
    }
    call.name ||= name
    byIndex.set(index ?? 0, call)
    this.turns.addArguments(call, typeof args === 'string' ? args : args ? JSON.stringify(args) : '')
  }

  private finish(given: string): void {
    const { run, rootId, turns } = this
    if (FAILURE.test(given)) {
      if (this.ending?.kind !== 'failed') this.fail(`The model stopped with the reason "${given}".`)
      return
    }
    this.say(run.think.flush())
    if (run.reason) return
    const reason = run.refused ? 'refusal' : (REASONS.get(given) ?? given)
    if (reason === 'stop' && turns.hasCalls(rootId)) this.depart('A turn with tool calls finished with "stop".')
    if (reason === 'tool_calls' && run.before && !turns.hasCalls(rootId)) {
      // The words after the calls were part of the same response, not an answer to their results.
      const text = [run.before.text, turns.of(rootId)?.text].filter(Boolean).join('\n\n')
      turns.discard(rootId)
      this.emit({ type: 'revise', sessionId: rootId, text })
      for (const call of run.before.calls) run.overtaken.delete(call)
    }
    turns.finish(rootId, reason)
    run.reason = reason
    this.ending ??= { kind: 'done' }
  }

  protected settle(): void {
    const { run, turns } = this
    if (run.stop === 'pending') this.finish('stop')
    if (this.ending && !this.over) this.depart('The stream did not end with [DONE].')
    for (const { type, delta } of run.think.flush()) turns.say(type, this.rootId, delta)
    if (this.ending?.kind === 'done') {
      // Upshot offers no tools, so a call was either run by the server, which then went on, or by nobody.
      for (const call of turns.unanswered()) turns.answer(call.id, run.overtaken.has(call) ? 'unreported' : 'not_run')
    }
    const usage = usageIn(run.usage)
    if (usage) this.emit({ type: 'usage', sessionId: this.rootId, usage })
    this.run = newRun()
  }
}
