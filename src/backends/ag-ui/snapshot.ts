import { withoutSpace } from '../messages'
import type { Turns } from '../turns'
import { CONTROL_CALLS } from './vendors'
import { type Message, spokenText, textOf } from './wire'

type Evidence = {
  /** The messages that follow the last prompt. */
  snapshot: readonly Message[]
  /** A snapshot that holds no prompt could belong to an earlier exchange. */
  hasPrompt: boolean
  /** The root's messages in this run. A message is narration if the root made a call after it. */
  streamed: readonly { id: string; text: string; isNarration: boolean }[]
  /** What sub-agents have said. A server may store that as the root's, unmarked and last. */
  children: readonly { text: string }[]
  /** The ids of the messages and calls of earlier runs. */
  known: ReadonlySet<string>
}

function isAnswer({ role, content, toolCalls }: Message): boolean {
  const isPlain = (toolCalls ?? []).every((call) => CONTROL_CALLS.has(call.function.name))
  return role === 'assistant' && isPlain && spokenText(content).trim() !== ''
}

/** Adds the messages that were stored but never streamed. The stored answer takes priority over the streamed one. */
export function takeSnapshot(turns: Turns, rootId: string, evidence: Evidence): void {
  const { snapshot, hasPrompt, streamed, children, known } = evidence
  const own = snapshot.filter(({ role, subagentRunId }) => !subagentRunId && (role === 'assistant' || role === 'tool'))
  const last = own.findLast(
    ({ content, toolCalls, toolCallId }) => spokenText(content).trim() || toolCalls?.length || toolCallId,
  )
  const isLastText = (text: string): boolean => withoutSpace(text) === lastText
  const lastText = withoutSpace(spokenText(last?.content))
  const streamedAs = streamed.findLast(({ text }) => isLastText(text))
  const answer = last && isAnswer(last) && !known.has(last.id) && !streamedAs?.isNarration ? last : undefined

  const said = new Set(streamed.flatMap(({ id, text }) => [id, text.trim() || id]))
  const isKnown = ({ id, content, toolCalls, toolCallId }: Message): boolean =>
    [id, toolCallId, ...(toolCalls ?? []).map((call) => call.id)].some(
      (it) => it && (known.has(it) || said.has(it) || turns.calls.has(it)),
    ) || said.has(spokenText(content).trim())
  const shown = turns.of(rootId)?.messages ?? []
  const isStored = ({ id, text }: (typeof shown)[number]): boolean =>
    own.some((it) => it.id === id || spokenText(it.content).trim() === text.trim())

  const hasStreamedAnswer = turns.textOf(rootId).trim() !== '' && !turns.hasCalls(rootId)
  // An agent may also pass a tool's output on as its answer. Then it has stored no other answer, and no child streamed this one.
  const isToolOutput = own.some(({ toolCallId, content }) => toolCallId && isLastText(textOf(content)))
  const isReport =
    children.some(({ text }) => isLastText(text)) ||
    (isToolOutput && (streamedAs !== undefined || shown.some(isStored)))
  const isOfThisRun = hasPrompt || own.some(isKnown)
  if (hasStreamedAnswer && (!answer || isReport || !isOfThisRun)) return

  const unseen = own.slice(own.findLastIndex(isKnown) + 1).filter((message) => message !== answer)
  for (const { id, content, toolCalls, toolCallId } of unseen) {
    if (toolCallId) turns.answer(toolCallId, 'ok', textOf(content))
    else {
      turns.finish(rootId)
      turns.append('text', rootId, spokenText(content), id)
    }
    for (const { id: callId, function: called } of toolCalls ?? [])
      turns.execute(turns.startCall(rootId, callId, called.name), called.arguments)
  }
  if (!answer) return
  // Agents that wrote side by side have each stored their part of the answer.
  if (hasStreamedAnswer && shown.length > 1 && shown.every(isStored) && isKnown(answer)) return
  const texts = streamed.map(({ text }) => text)
  turns.takeStored(rootId, { id: answer.id, text: spokenText(answer.content) }, texts)
}
