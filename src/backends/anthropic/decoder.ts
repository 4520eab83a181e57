import { parseJson } from '../../transcript/limits'
import { Decoder } from '../decoder'
import { messageIn, printed, recordOf, recordsIn, stringIn } from '../fields'
import { sourceEvent } from '../source'
import type { TrackedCall } from '../turns'

type Json = Record<string, unknown>

type Run = {
  hasBegun?: true
  /** By the index of their block, with the input that the block started with. */
  calls: Map<unknown, { call: TrackedCall; input: unknown }>
  /** The text blocks between two calls are one text, since each citation makes a block of its own. */
  text: number
  /** The message has a call for the client, so any words after it belong to the same turn. */
  awaitsClient?: boolean
  reason: string
  usage: Json
}

const newRun = (): Run => ({ calls: new Map(), text: 0, reason: '', usage: {} })

function resultIn({ content, is_error }: Json): { output: string; isError: boolean } {
  const { type, error_code, stdout, stderr, return_code } = recordOf(content)
  const lines = recordsIn(content).map(({ text, title, url }) =>
    stringIn(
      text,
      [title, url]
        .map((it) => stringIn(it))
        .filter(Boolean)
        .join(': '),
    ),
  )
  const output =
    stringIn(
      error_code,
      stringIn(stdout) + stringIn(stderr),
      lines.filter(Boolean).join('\n'),
      recordOf(content).url,
    ) || printed(content)
  return { output, isError: is_error === true || stringIn(type).endsWith('_error') || Boolean(return_code) }
}

/** https://platform.claude.com/docs/en/build-with-claude/streaming */
export class AnthropicDecoder extends Decoder {
  private run = newRun()

  /** A server that runs its own tools may send several messages in one response. */
  acceptsLateFrame(data: string): boolean {
    return this.run.reason === 'tool_use' && data.includes('"message_start"')
  }

  protected read(data: string): void {
    if (data.trim() === '[DONE]') return
    const event = recordOf(parseJson(data))
    switch (event.type) {
      case 'message_start':
        return this.start(recordOf(event.message))
      case 'content_block_start':
        return this.startBlock(recordOf(event.content_block), event.index)
      case 'content_block_delta':
        return this.addDelta(recordOf(event.delta), event.index)
      case 'content_block_stop': {
        const { call, input } = this.run.calls.get(event.index) ?? {}
        return call && this.turns.execute(call, call.args || JSON.stringify(input ?? {}))
      }
      case 'message_delta':
        return this.addEnding(recordOf(event.delta), recordOf(event.usage))
      case 'message_stop':
        this.over = true
        return this.reportUsage()
      default:
        if (event.error)
          this.ending = {
            kind: 'failed',
            code: stringIn(recordOf(event.error).type) || undefined,
            message: messageIn(event.error),
          }
    }
  }

  private start({ model, usage, content }: Json): void {
    if (this.run.reason === 'tool_use') {
      this.turns.finish(this.rootId)
      this.over = false
    } else if (this.run.hasBegun) this.endRun()
    this.run = { ...newRun(), hasBegun: true, usage: recordOf(usage) }
    this.emit({ type: 'session', id: this.rootId, agent: stringIn(model) })
    for (const block of recordsIn(content)) this.startBlock(block, undefined)
  }

  private startBlock(block: Json, index: unknown): void {
    const { run, turns, rootId } = this
    const type = stringIn(block.type)
    if (type.endsWith('tool_use')) {
      run.calls.set(index, {
        call: turns.startCall(rootId, stringIn(block.id), stringIn(block.name)),
        input: block.input,
      })
      run.awaitsClient ||= type === 'tool_use'
    } else if (type.endsWith('tool_result')) {
      const { output, isError } = resultIn(block)
      turns.answer(stringIn(block.tool_use_id), isError ? 'error' : 'ok', output)
      run.text++
      run.awaitsClient &&= turns.unanswered().length > 0
    } else if (type === 'text' || type === 'thinking') this.addDelta(block, index)
    for (const citation of recordsIn(block.citations)) this.addDelta({ citation }, index)
  }

  private addDelta({ text, thinking, partial_json: args, citation }: Json, index: unknown): void {
    const { run, turns, rootId } = this
    if (stringIn(thinking)) turns.say('reasoning', rootId, stringIn(thinking))
    if (stringIn(text)) turns[run.awaitsClient ? 'append' : 'say']('text', rootId, stringIn(text), `text-${run.text}`)
    const { call } = run.calls.get(index) ?? {}
    if (call) turns.addArguments(call, stringIn(args))
    const { url, source, title, document_title } = recordOf(citation)
    const link = stringIn(url, /^https?:/.test(stringIn(source)) && source)
    if (citation) this.emit(sourceEvent({ url: link, title: stringIn(title, document_title, source) }))
  }

  private addEnding({ stop_reason: reason, stop_details: details }: Json, usage: Json): void {
    const { run } = this
    run.reason = stringIn(reason, run.reason)
    // These counts are running totals.
    for (const [name, count] of Object.entries(usage)) if (count) run.usage[name] = count
    const explanation = stringIn(recordOf(details).explanation)
    if (explanation) this.emit({ type: 'notice', level: 'warning', text: explanation })
  }

  private reportUsage(): void {
    const { usage } = this.run
    const count = (name: string): number => Number(usage[name]) || 0
    const inputTokens = count('input_tokens') + count('cache_read_input_tokens') + count('cache_creation_input_tokens')
    const outputTokens = count('output_tokens')
    if (inputTokens + outputTokens > 0)
      this.emit({ type: 'usage', sessionId: this.rootId, usage: { inputTokens, outputTokens } })
    this.run.usage = {}
  }

  protected onRunEnd(): void {
    const { reason } = this.run
    if (reason && !this.over) this.onViolation('The stream did not end with message_stop.')
    this.reportUsage()
    // The server has paused its own tools, and goes on when it is sent the message back.
    this.isPaused = reason === 'pause_turn'
    if (!this.ending && (reason || this.over)) this.conclude(reason)
    this.run = newRun()
  }
}
