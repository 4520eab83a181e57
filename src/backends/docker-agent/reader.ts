import type { Reader } from '../protocol-module'
import { validate } from '../validate'
import { HistoryWriter } from './history'
import { createStreamDecoder } from './stream-decoder'
import { History } from './wire'

const ROLES = new Set(['user', 'assistant', 'tool', 'system'])

export const reader: Reader = {
  createDecoder: ({ rootId }) => createStreamDecoder(rootId),
  /** Throws an error that gives the reason, unless `json` is a stored session. */
  readSession(json) {
    const { id, messages, working_dir } = validate(History, json)
    // An empty session has no `messages`, and an `id` field alone does not identify a session.
    if (!['messages', 'tools_approved'].some((key) => key in (json as object))) throw new Error('"messages" is missing')
    const odd = messages.findIndex(({ message }) => !ROLES.has(message.role))
    if (odd >= 0) throw new Error(`"messages.${odd}.message.role" is none of ${[...ROLES].join(', ')}`)
    return { events: new HistoryWriter().exchanges(id, messages).events, sessionId: id, cwd: working_dir || undefined }
  },
}
