import { parseJson } from '../../transcript/limits'
import { Decoder } from '../decoder'
import { messageIn, recordOf, recordsIn, stringIn, usageIn } from '../fields'
import { sourceEvent } from '../source'
import type { TrackedCall } from '../turns'
import {
  argumentsOf,
  callIdOf,
  callNameOf,
  citationIn,
  holdsResult,
  type Item,
  isCall,
  isOutput,
  pictureIn,
  resultOf,
  textOf,
} from './items'

type Message = { id: string; index: unknown; phase: string; text: string; isDone?: true }

type Run = {
  hasBegun?: true
  messages: Message[]
  /** The message that the open turn's text belongs to. */
  current?: Message
  /** By the id of their item. */
  calls: Map<string, TrackedCall>
  /** The ids of the items that are done, and of the calls among them. */
  done: Set<string>
  /** The part that reasoning last came in. */
  thought?: string
  isRefusal?: true
}

const newRun = (): Run => ({ messages: [], calls: new Map(), done: new Set() })

/** https://platform.openai.com/docs/api-reference/responses-streaming. Gateways send no event names, so `type` decides. */
export class ResponsesDecoder extends Decoder {
  private run = newRun()

  protected read(data: string): void {
    if (data.trim() === '[DONE]') return
    const event = recordOf(parseJson(data))
    const type = stringIn(event.type).replace(/^response\./, '')
    if (type === 'error' || (!type && event.error)) return this.fail(event.error ?? event)
    if (type === 'created' && this.run.hasBegun) this.endRun()
    if (!stringIn(event.type).startsWith('response.')) return
    const response = recordOf(event.response)
    if (!this.run.hasBegun) {
      this.emit({ type: 'session', id: this.rootId, agent: stringIn(response.model) })
      if (response.background === true) this.emit({ type: 'bookmark', value: stringIn(response.id) })
    }
    this.run.hasBegun = true
    if (/^(completed|incomplete|failed|cancelled|done)$/.test(type)) this.finish(response, type)
    else this.apply(type, event)
  }

  private apply(type: string, event: Item): void {
    const { run, turns, rootId } = this
    const [itemId, delta] = [stringIn(event.item_id), stringIn(event.delta)]
    switch (type) {
      case 'output_item.added':
        return this.startItem(recordOf(event.item), event.output_index)
      case 'output_item.done':
        return this.endItem(recordOf(event.item), event.output_index)
      case 'output_text.delta':
      case 'refusal.delta':
        if (type === 'refusal.delta') run.isRefusal = true
        return this.say(this.messageOf(itemId, event.output_index), delta)
      case 'output_text.done':
        return this.sayIfUnsaid(this.messageOf(itemId, event.output_index), stringIn(event.text))
      case 'reasoning_summary_text.delta':
      case 'reasoning_text.delta':
      case 'reasoning.delta': {
        const part = JSON.stringify([event.output_index, event.summary_index])
        const isNewPart = run.thought && run.thought !== part && turns.of(rootId) && !turns.hasCalls(rootId)
        run.thought = part
        return turns.say('reasoning', rootId, isNewPart ? `\n\n${delta}` : delta)
      }
      case 'function_call_arguments.delta':
      case 'mcp_call_arguments.delta':
      case 'custom_tool_call_input.delta': {
        const call = run.calls.get(itemId)
        return call && turns.addArguments(call, delta)
      }
      case 'output_text.annotation.added':
        return this.cite(event.annotation)
      // Agent Framework's DevUI runs its tools itself: msaf-devui-tool.
      case 'function_result.complete':
        return this.addResult(event)
      default:
    }
  }

  /** Some gateways give each event of one item another id, so its place in the output counts too. */
  private messageOf(id: string, index: unknown): Message {
    const { messages } = this.run
    const known =
      messages.find((it) => id && it.id === id) ?? messages.findLast((it) => it.index === index && !it.isDone)
    if (known) return known
    const message = { id: id || `message-${messages.length}`, index, phase: '', text: '' }
    messages.push(message)
    return message
  }

  private say(message: Message, delta: string): void {
    const { run, turns, rootId } = this
    if (!delta) return
    const isCommentary = message.phase === 'commentary'
    if (run.current && run.current.phase !== message.phase && turns.textOf(rootId)) turns.finish(rootId)
    const turn = turns.of(rootId)
    turns.startMessage(rootId, message.id)
    turns.say('text', rootId, delta, message.id)
    if (isCommentary && (run.current !== message || turns.of(rootId) !== turn)) {
      turns.flush(rootId)
      this.emit({ type: 'phase', sessionId: rootId, isCommentary })
    }
    message.text += delta
    run.current = message
  }

  private sayIfUnsaid(message: Message, text: string): void {
    if (text.startsWith(message.text)) this.say(message, text.slice(message.text.length))
  }

  private cite(annotation: unknown): void {
    const source = citationIn(annotation)
    if (source) this.emit(sourceEvent(source))
  }

  private startItem(item: Item, index: unknown): void {
    const { run, turns, rootId } = this
    const id = stringIn(item.id, item.call_id)
    if (item.type === 'message' && !run.messages.some((it) => it.id === id))
      run.messages.push({ id: id || `message-${run.messages.length}`, index, phase: stringIn(item.phase), text: '' })
    // The call of an approved request was announced with that request.
    if ((!isCall(item) && item.type !== 'mcp_approval_request') || item.approval_request_id) return
    const callId = callIdOf(item)
    run.calls.set(id, turns.calls.get(callId) ?? turns.startCall(rootId, callId, callNameOf(item)))
  }

  private endItem(item: Item, index: unknown): void {
    const { run, turns, rootId } = this
    run.done.add(isCall(item) ? callIdOf(item) : stringIn(item.id))
    if (item.type === 'message') return this.endMessage(item, index)
    if (item.type === 'reasoning' && !run.thought) {
      const parts = [...recordsIn(item.summary), ...recordsIn(item.content)]
      turns.say('reasoning', rootId, parts.map(({ text }) => stringIn(text)).join('\n\n'))
    }
    if (item.type === 'mcp_list_tools' && item.error)
      this.emit({
        type: 'notice',
        level: 'warning',
        text: `The tools of ${stringIn(item.server_label)} could not be listed: ${resultOf(item).output}`,
      })
    this.startItem(item, index)
    const call = turns.calls.get(callIdOf(item))
    const args = argumentsOf(item)
    if (item.type === 'mcp_approval_request' && call) {
      if (!call.args) turns.addArguments(call, args)
      const message = `On the MCP server ${stringIn(item.server_label)}.`
      this.asks.push({
        kind: 'approval',
        id: call.id,
        sessionId: rootId,
        callId: call.id,
        tool: call.name,
        args,
        message,
      })
    } else if (call && isCall(item)) turns.execute(call, args)
    if (holdsResult(item) || isOutput(item)) this.addResult(item)
  }

  private endMessage(item: Item, index: unknown): void {
    const { run, turns, rootId } = this
    const message = this.messageOf(stringIn(item.id), index)
    const isLateCommentary = item.phase === 'commentary' && !message.phase && run.current === message
    message.phase = stringIn(item.phase, message.phase)
    if (isLateCommentary) this.emit({ type: 'phase', sessionId: rootId, isCommentary: true })
    this.sayIfUnsaid(message, textOf(item))
    message.isDone = true
    turns.endMessage(rootId, message.id)
    for (const part of recordsIn(item.content)) {
      if (part.type === 'refusal') run.isRefusal = true
      for (const annotation of recordsIn(part.annotations)) this.cite(annotation)
    }
  }

  private addResult(item: Item): void {
    const { output, isError } = resultOf(item)
    this.turns.answer(callIdOf(item), isError ? 'error' : 'ok', output)
    const picture = pictureIn(item)
    if (picture) this.emit(sourceEvent(picture))
  }

  private fail(error: unknown): void {
    this.ending = { kind: 'failed', code: stringIn(recordOf(error).code) || undefined, message: messageIn(error) }
  }

  private finish(response: Item, type: string): void {
    const { run, turns } = this
    const status = type === 'completed' || type === 'done' ? stringIn(response.status, type) : type
    const hasStreamedText = run.messages.some(({ text }) => text)
    // The last frame repeats the output, often under other ids, so only what has not been streamed at all is taken.
    for (const [index, item] of recordsIn(response.output).entries()) {
      const isKnown =
        run.done.has(isCall(item) ? callIdOf(item) : stringIn(item.id)) ||
        (isCall(item) && !holdsResult(item) && turns.calls.has(callIdOf(item)))
      const isUnannounced =
        hasStreamedText &&
        !turns.calls.has(callIdOf(item)) &&
        item.type !== 'mcp_approval_request' &&
        item.type !== 'function_call'
      if (!isKnown && !isUnannounced) this.endItem(item, index)
    }
    const usage = usageIn(response.usage)
    if (usage) this.emit({ type: 'usage', sessionId: this.rootId, usage })
    this.over = true
    if (status === 'failed')
      return this.ending?.kind === 'failed' && !response.error ? undefined : this.fail(response.error)
    if (status === 'cancelled') this.ending = { kind: 'cancelled', message: 'The server ended the response.' }
    const reason = status === 'incomplete' ? stringIn(recordOf(response.incomplete_details).reason, 'length') : 'stop'
    if (!this.ending)
      this.conclude(run.isRefusal ? 'refusal' : reason, reason === 'stop' ? `response.${type}` : undefined)
  }

  protected onRunEnd(): void {
    this.run = newRun()
  }
}
