import { latestTurn } from '../../transcript/edit'
import type { AgentEvent } from '../../transcript/events'
import { type Exchange, hasText, rootOf } from '../../transcript/model'
import { sentText } from '../../transcript/sent-text'
import { BACKGROUND_TOOL } from './delegation'
import { HistoryWriter, isLimitNotice } from './history'
import { agentOf, buildTree, isPrompt, textOf } from './history-tree'
import type { Entry } from './wire'

/**
 * What the stored session knows and the stream did not say: the text of a cached answer, a reply without the attempt
 * that a silent retry left in front of it, and the work of background agents.
 */
export function reconcile(exchange: Exchange, entries: readonly Entry[], at: number): AgentEvent[] {
  const root = rootOf(exchange)
  const prompt = exchange.prompt && sentText(exchange.prompt).trim()
  const start = entries.findLastIndex((entry) => isPrompt(entry) && textOf(entry).trim() === prompt)
  const stored = start < 0 ? undefined : buildTree(entries.slice(start))[0]?.root
  if (!root || !stored) return []

  const writer = new HistoryWriter(exchange.startedAt)
  for (const call of stored.turns.flatMap((turn) => turn.calls)) {
    if (call.name === BACKGROUND_TOOL) writer.child(root.id, call)
  }

  const kept = stored.turns.findLast(({ entry }) => !isPrompt(entry) && !isLimitNotice(entry))
  const streamed = latestTurn(root, (turn) => hasText(turn) || turn.calls.size > 0)
  // The tree is partly a guess, so its text is taken only from a finished turn that is plainly the same one.
  const same =
    kept?.entry.message.created_at &&
    agentOf(kept.entry) === (streamed?.agent ?? root.agent) &&
    kept.calls.length === (streamed?.calls.size ?? 0)
  const text = same ? textOf(kept.entry) : ''
  if (!text || text.trim() === streamed?.text.trim()) return writer.events
  return [...writer.events, { at, type: 'revise', sessionId: root.id, text }]
}
