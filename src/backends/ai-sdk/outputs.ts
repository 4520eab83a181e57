import * as v from 'valibot'
import type { EventBody } from '../../transcript/events'
import { printed } from '../fields'
import type { Turns } from '../turns'
import { ChildMessage, type ChildPart } from './wire'

/**
 * Turns tools' outputs into events. A sub-agent's is a full copy of its message each time, so only the new part is
 * emitted.
 */
export class Outputs {
  /** By child session: how much of each part has been emitted. */
  private readonly told = new Map<string, number[]>()
  private readonly progress = new Map<string, string>()
  private readonly turns: Turns
  private readonly emit: (event: EventBody) => void

  constructor(turns: Turns, emit: (event: EventBody) => void) {
    this.turns = turns
    this.emit = emit
  }

  add(callId: string, output: unknown, preliminary: boolean): void {
    const child = v.safeParse(ChildMessage, output)
    if (child.success) this.follow(callId, child.output.parts, preliminary)
    else if (preliminary) this.report(callId, typeof output === 'string' ? output : (JSON.stringify(output) ?? ''))
    else this.turns.answer(callId, 'ok', printed(output))
  }

  private report(callId: string, text: string): void {
    const before = this.progress.get(callId) ?? ''
    const delta = text.startsWith(before) ? text.slice(before.length) : `\n${text}`
    this.progress.set(callId, text)
    if (delta) this.emit({ type: 'output', callId, delta })
  }

  private follow(callId: string, parts: readonly ChildPart[], preliminary: boolean): void {
    const { turns } = this
    const id = `child:${callId}`
    const told = this.told.get(id) ?? []
    if (!this.told.has(id)) {
      const parent = turns.calls.get(callId)
      this.emit({ type: 'session', id, agent: parent?.name ?? '', parentId: parent?.sessionId, parentCallId: callId })
    }
    this.told.set(id, told)
    for (const [index, part] of parts.entries()) told[index] = this.tell(id, part, told[index])
    if (preliminary) return
    turns.finish(id, turns.hasCalls(id) ? 'tool_calls' : 'stop')
    turns.answer(callId, 'ok', parts.findLast(({ type }) => type === 'text')?.text)
    this.told.delete(id)
  }

  private tell(sessionId: string, part: ChildPart, told: number | undefined): number {
    const { turns } = this
    const { type, state } = part
    if (type === 'step-start' && told === undefined) turns.finish(sessionId)
    if (type === 'text' || type === 'reasoning') turns.append(type, sessionId, part.text.slice(told))
    if (!part.toolCallId) return part.text.length
    // A child's model may number its calls as the parent's does.
    const id = `${sessionId}:${part.toolCallId}`
    const call =
      told === undefined
        ? turns.startCall(sessionId, id, part.toolName || type.slice('tool-'.length))
        : turns.calls.get(id)
    if (!call || call.state === 'answered' || state === 'input-streaming') return 0
    turns.execute(call, JSON.stringify(part.input ?? {}))
    if (state === 'output-available') this.add(id, part.output, part.preliminary)
    if (state === 'output-error') turns.answer(id, 'error', part.errorText)
    if (state === 'output-denied') turns.answer(id, 'rejected')
    return 0
  }
}
