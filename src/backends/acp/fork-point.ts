import * as v from 'valibot'
import { BackendError } from '../backend'
import { plainText } from './content'
import { parentOf } from './vendors'
import { Chunk, type Update } from './wire'

/** A replay may wrap or extend a prompt, so only its start is looked for. */
const COMPARED_LENGTH = 200

/** `lastMessageId` is that of the agent's latest message up to the end of this exchange. */
export type ReplayedExchange = { prompt: string; lastMessageId?: string }

export function exchangesIn(replay: readonly Update[]): ReplayedExchange[] {
  const exchanges: ReplayedExchange[] = []
  let openPromptId: string | null | undefined
  for (const update of replay) {
    const last = exchanges.at(-1)
    if (!v.is(Chunk, update) || parentOf(update)) continue
    const { sessionUpdate: kind, messageId, content } = update
    if (kind === 'agent_message_chunk' && last && messageId) last.lastMessageId = messageId
    if (kind !== 'user_message_chunk') continue
    if (last && messageId && messageId === openPromptId) last.prompt += plainText(content)
    else exchanges.push({ prompt: plainText(content), lastMessageId: last?.lastMessageId })
    openPromptId = messageId
  }
  return exchanges
}

/** How many of the replayed exchanges the `earlier` prompts account for. A replay leaves commands out. */
export function countKept(exchanges: readonly ReplayedExchange[], earlier: readonly string[]): number {
  let kept = 0
  for (const text of earlier) {
    const start = (text.split('[hidden]')[0] ?? '').trim().slice(0, COMPARED_LENGTH)
    const isCommand = text.startsWith('/')
    const found = exchanges.findIndex(
      ({ prompt }, index) => (isCommand ? index === kept : index >= kept) && prompt.includes(start),
    )
    if (found >= 0) kept = found + 1
    else if (!isCommand)
      throw new BackendError(
        'cannot_fork',
        "The agent's history no longer has every earlier prompt, as after a compaction, so it cannot fork here.",
      )
  }
  return kept
}
