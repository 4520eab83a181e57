import type { Backend } from '../../backends/backend'
import { ApiError } from '../api/api-error'
import type { Connection } from '../connections/connections'
import type { Header } from '../storage/log-format'
import type { Conversation } from './conversation'

async function holdsSession({ backend }: Connection, { sessionId }: Header): Promise<boolean> {
  const sessions = await backend.list?.().catch(() => [])
  return sessions?.some(({ id }) => id === sessionId) ?? false
}

/** The conversation's own backend, or else the current one if it holds the same session under another address. */
export async function connectionOf(conversation: Conversation): Promise<Connection> {
  const { header } = conversation
  const { connections } = conversation.services
  if (connections.has(header.backend)) return connections.use(header.backend)
  const current = await connections.use().catch(() => undefined)
  if (!current || !(await holdsSession(current, header))) {
    const message = `This conversation is with ${header.backend || 'another backend'}. Connect to it to go on.`
    throw new ApiError(409, 'not_connected', message)
  }
  await conversation.edit(() => conversation.log.update({ backend: current.id }))
  return current
}

/** Throws unless the conversation can go on with this backend, as when its server has moved to another address. */
export async function requireCanMove(connection: Connection, header: Header): Promise<void> {
  const { id, backend } = connection
  const isSameProtocol = !backend.protocol || !header.protocol || backend.protocol === header.protocol
  if (isSameProtocol && (backend.buildHistory || (await holdsSession(connection, header)))) return
  const why = isSameProtocol
    ? "does not have this conversation's session"
    : 'speaks another protocol than this conversation'
  throw new ApiError(409, 'cannot_move', `${id} ${why}. Start a new conversation there.`)
}

/** Throws if a prompt would reach a folder or a session that the person did not mean. */
export function requireCanPrompt({ unconfirmedCwd, isSessionLost }: Header, backend: Backend): void {
  if (isSessionLost)
    throw new ApiError(
      409,
      'session_lost',
      "The agent no longer has this conversation's session. Start a new conversation.",
    )
  if (unconfirmedCwd && backend.runsHere) {
    const message = `This conversation came with the folder ${unconfirmedCwd}. Say first whether the agent may work there.`
    throw new ApiError(409, 'unconfirmed_cwd', message)
  }
}

/** Gives an imported conversation a session of its own. Call it while the conversation's log is locked. */
export async function createMissingSession({ log }: Conversation, backend: Backend): Promise<void> {
  const { needsSession, title, cwd, sessionId } = log.header
  if (!needsSession) return
  const session = await backend.create?.({ title, cwd })
  log.update({ needsSession: false, sessionId: session?.id ?? sessionId })
  if (!backend.buildHistory)
    log.warn('This conversation was imported. It goes on in a new session, so the agent has not read what came before.')
}
