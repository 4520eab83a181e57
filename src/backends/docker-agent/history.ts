import type { AgentEvent, End, Picture } from '../../transcript/events'
import { sameButForHidden } from '../secrets'
import { agentOf, type Block, buildTree, isPrompt, type StoredCall, type StoredTurn, textOf } from './history-tree'
import { planOf } from './plan'
import { outcomeOf, usageOf } from './results'
import { LIMIT_NOTICE } from './run-decoder'
import { type Entry, timeOf } from './wire'

const UNRECORDED = 'The server did not record how this exchange ended.'
const CUT_SHORT = 'The stored session breaks off here: the run was stopped or lost.'

type Parent = { parentId: string; parentCallId?: string }

export function isLimitNotice({ message }: Entry): boolean {
  return !message.finish_reason && message.content.startsWith('Execution stopped after')
}

/**
 * A turn that was cut off is stored without a time. A cached answer, and any turn from March's release, lacks only the
 * reason.
 */
function finishOf({ entry: { message }, calls }: StoredTurn): string {
  if (message.finish_reason || !message.created_at) return message.finish_reason
  return calls.length > 0 ? 'tool_calls' : 'stop'
}

function imagesOf({ message }: Entry): Picture[] {
  return message.multi_content.flatMap(({ image_url }) => {
    const url = image_url?.url ?? ''
    const [head, mediaType] = /^data:([^;,]+);base64,/.exec(url) ?? []
    return head && mediaType ? { mediaType, data: url.slice(head.length) } : []
  })
}

function endOf({ turns }: Block): End {
  const last = turns.at(-1)
  if (!last || isPrompt(last.entry)) return { kind: 'done', message: UNRECORDED }
  const cutText = !last.entry.message.created_at && textOf(last.entry) !== ''
  const cutCall = last.calls.some((call) => !call.result) && finishOf(last) !== 'refusal'
  if (cutText || cutCall) return { kind: 'disconnected', message: CUT_SHORT }
  return { kind: 'done', message: last.calls.some((call) => call.result) ? UNRECORDED : undefined }
}

/** Writes stored blocks as the events that a live run would have given. */
export class HistoryWriter {
  readonly events: AgentEvent[] = []
  private at: number

  constructor(start = 0) {
    this.at = start
  }

  /** An entry with no timestamp takes the previous entry's. */
  private time(entry: Entry): number {
    this.at = timeOf(entry.message.created_at) || this.at
    return this.at
  }

  exchanges(rootId: string, entries: readonly Entry[]): this {
    for (const { prompt, root, strays } of buildTree(entries)) {
      if (prompt) this.events.push({ at: this.time(prompt), type: 'prompt', text: textOf(prompt), from: 'user' })
      this.block(rootId, root)
      const { at } = this
      for (const [index, stray] of strays.entries()) this.block(`${rootId}/${index}`, stray, { parentId: rootId })
      this.events.push({ at, type: 'end', ...endOf(root) })
    }
    return this
  }

  child(parentId: string, call: StoredCall): void {
    if (call.child) this.block(`${parentId}/${call.id}`, call.child, { parentId, parentCallId: call.id })
  }

  private block(id: string, { turns, agent: lastAgent }: Block, parent?: Parent): void {
    const first = turns.find(({ entry }) => !isPrompt(entry))
    let agent = first ? agentOf(first.entry) : lastAgent
    this.events.push({ at: this.at, type: 'session', id, agent, ...parent })
    for (const turn of turns) {
      const { entry } = turn
      const at = this.time(entry)
      if (isPrompt(entry))
        this.events.push({
          at,
          type: 'prompt',
          text: textOf(entry).trim(),
          from: 'steer',
          ...(parent && { readBy: agent }),
        })
      else if (isLimitNotice(entry))
        this.events.push({ at, type: 'notice', level: 'warning', text: LIMIT_NOTICE, sessionId: id })
      else {
        if (agentOf(entry) !== agent) this.events.push({ at, type: 'session', id, agent: agentOf(entry), ...parent })
        agent = agentOf(entry)
        this.turn(id, turn, at)
      }
    }
  }

  private turn(sessionId: string, turn: StoredTurn, at: number): void {
    const { reasoning_content: reasoning, usage, cost } = turn.entry.message
    const text = textOf(turn.entry)
    if (reasoning) this.events.push({ at, type: 'reasoning', sessionId, delta: reasoning })
    if (text) this.events.push({ at, type: 'text', sessionId, delta: text })
    for (const { id, name, args } of turn.calls)
      this.events.push({ at, type: 'call', sessionId, id, name, argsDelta: args })
    this.events.push({ at, type: 'finish', sessionId, reason: finishOf(turn), usage: usageOf(usage, cost) })
    for (const call of turn.calls) {
      this.child(sessionId, call)
      if (!call.result) continue
      const output = textOf(call.result)
      const outcome = outcomeOf(call.name, output, call.result.message.is_error)
      const images = imagesOf(call.result)
      this.events.push({
        at: this.time(call.result),
        type: 'result',
        callId: call.id,
        output,
        ...outcome,
        ...(images.length > 0 && { images }),
      })
      const entries = planOf(call.name, output)
      if (entries) this.events.push({ at: this.at, type: 'plan', entries })
    }
  }
}

/** The entries from the first prompt that comes after all those in `known`, which may hold prompts that never arrived. */
export function entriesAfter(entries: readonly Entry[], known: readonly string[]): readonly Entry[] {
  if (known.length === 0) return entries
  const wanted = known.map((text) => text.trim())
  let next = 0
  let start: number | undefined
  for (const [index, entry] of entries.entries()) {
    if (!isPrompt(entry)) continue
    const found = wanted.findIndex((it, at) => at >= next && sameButForHidden(it, textOf(entry).trim()))
    if (found >= 0) next = found + 1
    start = found >= 0 ? undefined : (start ?? index)
  }
  return start === undefined ? [] : entries.slice(start)
}
