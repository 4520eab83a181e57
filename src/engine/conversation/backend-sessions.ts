import type { Backend } from '../../backends/backend'
import { ApiError } from '../api/api-error'
import type { Connection } from '../connections/connections'
import type { Catalog } from '../storage/catalog'
import { headerFor } from '../storage/header'
import type { Header } from '../storage/log-format'
import { hashOf } from '../storage/paths'
import type { Services } from './services'

/** A longer id is as good as unique. A shorter one may be a counter, which another backend has too. */
const UNIQUE_LENGTH = 16

/** The sessions that a backend lists, each under the id of the conversation that it is or would become. */
export async function listSessions({ id: backendId, backend }: Connection, catalog: Catalog): Promise<Header[]> {
  const sessions = (await backend.list?.()) ?? []
  const own = (await catalog.all()).filter((it) => it.backend === backendId && !it.isSessionLost)
  const idsBySession = new Map(own.map(({ sessionId, id }) => [sessionId, id]))
  return sessions.map((session) => {
    const header = headerFor(backendId, backend.protocol, session)
    const other = catalog.get(header.id)
    const isTaken = other?.backend && other.backend !== backendId && session.id.length < UNIQUE_LENGTH
    const freeId = isTaken ? `${header.id}-${hashOf(backendId)}` : header.id
    return {
      ...header,
      id:
        other?.sessionId === session.id && !isTaken && !other.isSessionLost
          ? header.id
          : (idsBySession.get(session.id) ?? freeId),
    }
  })
}

/** Each tab lists the sessions of its own backend, which need not be the current one. */
export async function findSession(
  { connections }: Services,
  catalog: Catalog,
  id: string,
): Promise<{ backend: Backend; header: Header }> {
  let failure: unknown
  for (const backendId of connections.inUse()) {
    try {
      const connection = await connections.use(backendId)
      const header = (await listSessions(connection, catalog)).find((candidate) => candidate.id === id)
      if (header) return { backend: connection.backend, header }
    } catch (error) {
      if (backendId === connections.currentId) failure = error
    }
  }
  throw failure ?? new ApiError(404, 'not_found', 'There is no such conversation, here or on the connected backend.')
}
