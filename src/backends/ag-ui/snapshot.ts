import type { Turns } from '../turns'
import { CONTROL_CALLS } from './vendors'
import { type Message, textOf } from './wire'

type Evidence = {
  /** The messages that follow the last prompt. */
  snapshot: readonly Message[]
  /** The root's messages in this run. */
  streamed: readonly { id: string; text: string }[]
  /** What sub-agents have said. A server may store that as the root's, unmarked and last. */
  children: readonly { text: string }[]
  /** The ids of the messages and calls of earlier runs. */
  known: ReadonlySet<string>
}

function isAnswer({ role, content, toolCalls }: Message): boolean {
  const isPlain = (toolCalls ?? []).every((call) => CONTROL_CALLS.has(call.function.name))
  return role === 'assistant' && isPlain && textOf(content).trim() !== ''
}

/** Adds what an agent has stored and never streamed, and lets its stored answer outrank what it did stream. */
export function takeSnapshot(turns: Turns, rootId: string, { snapshot, streamed, children, known }: Evidence): void {
  const own = snapshot.filter(({ role, subagentRunId }) => !subagentRunId && (role === 'assistant' || role === 'tool'))
  const last = own.findLast(
    ({ content, toolCalls, toolCallId }) => textOf(content).trim() || toolCalls?.length || toolCallId,
  )
  const answer = last && isAnswer(last) && !known.has(last.id) ? last : undefined
  const hasStreamedAnswer = turns.textOf(rootId).trim() !== '' && !turns.hasCalls(rootId)
  const reports = [
    ...children.map(({ text }) => text),
    ...own.flatMap((it) => (it.toolCallId ? textOf(it.content) : [])),
  ]
  const isReport = reports.some((text) => text.trim() === textOf(answer?.content).trim())
  if (hasStreamedAnswer && (!answer || isReport)) return

  const said = new Set(streamed.flatMap(({ id, text }) => [id, text.trim() || id]))
  const isKnown = ({ id, content, toolCalls, toolCallId }: Message): boolean =>
    [id, toolCallId, ...(toolCalls ?? []).map((call) => call.id)].some(
      (it) => it && (known.has(it) || said.has(it) || turns.calls.has(it)),
    ) || said.has(textOf(content).trim())
  const unseen = own.slice(own.findLastIndex(isKnown) + 1).filter((message) => message !== answer)
  for (const { id, content, toolCalls, toolCallId } of unseen) {
    if (toolCallId) turns.answer(toolCallId, 'ok', textOf(content))
    else {
      turns.finish(rootId)
      turns.append('text', rootId, textOf(content), id)
    }
    for (const { id: callId, function: called } of toolCalls ?? [])
      turns.execute(turns.startCall(rootId, callId, called.name), called.arguments)
  }
  if (!answer) return
  // Agents that wrote side by side have each stored their part of the answer.
  const shown = turns.of(rootId)?.messages ?? []
  const isStored = ({ id, text }: (typeof shown)[number]): boolean =>
    own.some((it) => it.id === id || textOf(it.content).trim() === text.trim())
  if (hasStreamedAnswer && shown.length > 1 && shown.every(isStored) && isKnown(answer)) return
  const texts = streamed.map(({ text }) => text)
  turns.takeStored(rootId, { id: answer.id, text: textOf(answer.content) }, texts)
}
