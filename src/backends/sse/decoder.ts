import type { AgentEvent } from '../../transcript/events'
import type { WireFrame } from '../backend'
import { Decoder, type DecoderOptions } from '../decoder'
import { jsonIn, recordOf, stringIn, usageIn } from '../fields'
import { excerpt } from '../http'
import { withoutSpace } from '../messages'
import { sourceEvent } from '../source'
import { isEnd, type Meaning, meaningOf } from './meaning'
import { suggestedPath } from './request-shape'

type Text = Meaning & { kind: 'text' }

type Run = {
  hasFrames?: true
  /** The form of the text deltas, known from the first delta. A `quoted` piece is a JSON string. */
  style?: 'bare' | 'quoted' | 'weak' | 'piece'
  /** The text since the last call, and all the text of the run. */
  text: string
  allText: string
  lastPiece: string
  /** How many pieces in a row, from the first, have each begun with the one before. */
  growing: number
  firstUnknown?: WireFrame
  reason: string
}

/** After this many growing pieces, each frame is taken to hold the whole text so far. */
const CUMULATIVE_FROM = 3

const newRun = (): Run => ({ text: '', allText: '', lastPiece: '', growing: 0, reason: 'stop' })

/** Decodes a custom endpoint's stream. An unrecognised frame never becomes answer text. */
export class SseDecoder extends Decoder {
  readonly readsBlank = true
  private run = newRun()
  private readonly own: NonNullable<DecoderOptions['own']>

  constructor(options: DecoderOptions) {
    super(options)
    this.own = options.own ?? {}
  }

  undoOutput(): AgentEvent[] {
    return this.run.allText ? [{ at: 0, type: 'discard', sessionId: this.rootId }] : []
  }

  protected read(data: string, frame: WireFrame): void {
    const { textPath, endMarker } = this.own
    const ends = isEnd(frame, endMarker)
    const isMarker = ends && data.trim() === endMarker
    const meaning: Meaning = isMarker ? { kind: 'nothing' } : meaningOf(frame, textPath)
    if (this.over && (ends || meaning.kind !== 'text' || !data.trim())) return
    if (this.over) this.endRun()
    const { run } = this
    const isJsonStream = run.style === 'piece' || run.style === 'weak'
    // Throws on truncated JSON, so that the error reports the cut frame.
    if (/^\s*\{/.test(data) && (isJsonStream || /^\s*\{\s*"[^"]+"\s*:/.test(data)) && frame.event !== 'text/plain')
      JSON.parse(data)
    run.hasFrames = true
    const json = data.startsWith('{') ? recordOf(jsonIn(data)) : {}
    const usage = usageIn(json.usage)
    if (usage) this.emit({ type: 'usage', sessionId: this.rootId, usage })
    run.reason = stringIn(json.finish_reason, json.done_reason, json.stop_reason, run.reason)
    if (meaning.kind === 'text') this.addText(meaning, ends)
    else if (meaning.kind !== 'unknown') this.addWork(meaning)
    else if (!ends && !usage && data.trim()) {
      run.firstUnknown ??= frame
      this.onViolation(`A frame was not understood, and was skipped: ${excerpt(run.firstUnknown.data, 80)}`)
    }
    this.over ||= ends
  }

  private addText({ text: given, strength, isDelta }: Text, isLast: boolean): void {
    const { run, turns, rootId } = this
    const isJsonStream = run.style === 'piece' || run.style === 'weak'
    const quoted = strength === 'bare' && run.style !== 'bare' && given.startsWith('"') ? jsonIn(given) : undefined
    const text = typeof quoted === 'string' ? quoted : given
    if (text === '' || (strength === 'bare' && isJsonStream)) return
    const followsPieces = strength === 'weak' && run.style !== undefined && run.style !== 'weak'
    // A token may well start like the one before it, but hardly like several, so that is the whole text again.
    const isRepeat = isLast && text.startsWith(run.text) && !(isDelta && run.text === run.lastPiece)
    if (strength === 'whole' || followsPieces || isRepeat) return this.addWhole(text, strength === 'whole' && !isLast)
    // The answer turns out to have its own field, so the earlier text in a field such as "message" was narration.
    if (strength === 'piece' && run.style === 'weak') this.startText()
    if (/\S/.test(text)) run.style = typeof quoted === 'string' ? 'quoted' : strength
    const grows = run.growing >= 0 && text.length > run.lastPiece.length && text.startsWith(run.lastPiece)
    if (run.growing >= CUMULATIVE_FROM && text.startsWith(run.text)) return this.say(text.slice(run.text.length))
    run.growing = grows && /\w/.test(text) ? run.growing + 1 : -1
    run.lastPiece = text
    if (run.growing === CUMULATIVE_FROM) {
      turns.discard(rootId)
      run.text = ''
    }
    this.say(text)
  }

  /** Skips a full text that repeats the deltas. A different text replaces them only if it is marked as the answer. */
  private addWhole(text: string, isAnswer: boolean): void {
    const { run } = this
    if ([run.text, run.allText].map(withoutSpace).includes(withoutSpace(text))) return
    if (text.startsWith(run.text)) return this.say(text.slice(run.text.length))
    if (!isAnswer) return
    this.startText()
    this.say(text)
  }

  private startText(): void {
    this.turns.finish(this.rootId)
    Object.assign(this.run, { text: '', lastPiece: '', growing: 0 })
  }

  private say(delta: string): void {
    const { run } = this
    run.text += delta
    run.allText += delta
    this.turns.say('text', this.rootId, delta)
  }

  private addWork(meaning: Meaning): void {
    const { run, turns, rootId } = this
    if (meaning.kind === 'error') this.ending = { kind: 'failed', message: meaning.text }
    if (meaning.kind === 'reasoning') turns.say('reasoning', rootId, meaning.text)
    if (meaning.kind === 'status' && meaning.text.trim())
      this.emit({ type: 'notice', level: 'info', text: meaning.text, sessionId: rootId })
    for (const item of meaning.kind === 'sources' ? meaning.items : []) {
      const { url, title, name, source } = recordOf(item)
      const label = stringIn(title, name, source, item)
      const link = stringIn(url, /^https?:/.test(label) && label)
      if (link || label) this.emit(sourceEvent({ url: link, title: label }))
    }
    if (meaning.kind !== 'call' && meaning.kind !== 'result') return
    const { kind, id, name, text, isError } = meaning
    Object.assign(run, { text: '', lastPiece: '', growing: 0 })
    const open = kind === 'call' ? [] : turns.unanswered()
    const call =
      open.find((it) => it.id === id) ??
      open.find((it) => !name || it.name === name) ??
      turns.startCall(rootId, id || `call-${turns.calls.size + 1}`, name || 'tool')
    if (kind === 'call') turns.execute(call, text)
    else turns.answer(call.id, isError ? 'error' : 'ok', text)
  }

  protected onRunEnd(): void {
    const { run, own } = this
    const unknown = run.allText.trim() ? undefined : run.firstUnknown
    const isHalfFrame = this.closing === 'unterminated' && run.style === 'bare'
    const isComplete = this.over || (own.endMarker === undefined && this.closing !== 'broken' && !isHalfFrame)
    if (!this.ending && unknown && this.closing !== 'broken') {
      const path = suggestedPath(jsonIn(unknown.data))
      const first = `${unknown.event ? `event: ${unknown.event}\n` : ''}data: ${excerpt(unknown.data, 300)}`
      const message = `Upshot found no text in this stream. The first frame that it does not understand is:\n\n${first}\n\nSay where the text is in the configuration file, starting from this:\n\n${own.configuration ?? '[[backends]]'}\ntext = ${JSON.stringify(path)}`
      this.ending = { kind: 'failed', code: 'wrong_protocol', message, raw: unknown.data.slice(0, 4000) }
    }
    if (!this.ending && isComplete && run.hasFrames) this.conclude(run.reason)
    this.run = newRun()
  }
}
