import type { HookReport } from '../../transcript/events'
import { itemAt } from '../../transcript/list'
import { withoutEscapes } from '../../transcript/terminal-escapes'
import { ApiError } from '../api/api-error'
import { contextOf } from './audit-exchange'
import type { ConversationLog } from './conversation-log'
import type { HookFirer } from './hook-firer'

/** Runs the `UserPromptSubmit` hooks on a message of the person's. Throws if one of them blocks it. */
export async function checkPrompt(log: ConversationLog, firer: HookFirer, prompt: string): Promise<void> {
  const { exchange } = log
  if (!exchange || !firer.has('UserPromptSubmit')) return
  const { sessionId, cwd } = contextOf(log)
  const payload = {
    hook_event_name: 'UserPromptSubmit',
    session_id: sessionId,
    cwd: exchange.cwd ?? cwd,
    prompt,
  } as const
  const verdicts = await firer.fire(exchange.index, payload)
  const block = verdicts.find(({ report: { status } }) => status === 'blocked' || status === 'stopped')?.report
  const message = `The hook ${block?.name} kept this message from the agent. ${withoutEscapes(block?.text ?? '')}`
  if (block) throw new ApiError(409, 'prompt_blocked', message.trim())
}

const contextsIn = (reports: readonly HookReport[] = []): string[] =>
  reports.flatMap(({ context }) => (context ? withoutEscapes(context).trim() : []))

/**
 * The context that goes with the latest prompt. No protocol takes context in the middle of a run, so it includes what
 * hooks added during the exchange before.
 */
export function contextForPrompt({ exchange, transcript }: ConversationLog): string {
  const before = itemAt(transcript, transcript.size - 2)
  const late = contextsIn(before?.hooks).filter((text) => !before?.prompt?.context?.includes(text))
  return [...new Set([...late, ...contextsIn(exchange?.hooks)])].join('\n\n')
}
