import { FORMAT_VERSION, type Header } from '../storage/log-format'

/** An allowlist, so that an export or an import cannot bring approvals, a queue or a later field of that kind with it. */
export function portableHeader(header: Header): Header {
  const { format, id, protocol, sessionId, backend, title, updatedAt, agent, settings, forkOf, pinned } = header
  const cwd = header.cwd ?? header.unconfirmedCwd ?? undefined
  return {
    format,
    version: FORMAT_VERSION,
    id,
    protocol,
    sessionId,
    backend,
    title,
    updatedAt,
    agent,
    cwd,
    settings,
    forkOf,
    pinned,
  }
}
