import { parseAddress } from '../backends/address'
import type { Backend } from '../backends/backend'
import type { BackendInfo, Connect, Suggestion } from './contract'
import { Refusal } from './refusal'

export type Connection = { id: string; backend: Backend; suggestions?: readonly Suggestion[] }

/** Makes the adapter for an address. It contacts nothing. */
export type OpenBackend = (url: string, headers: Record<string, string>) => Backend

/** The backends that this engine may reach. Their credentials live only inside the adapters. */
export class Connections {
  /** New conversations go here. */
  current: Connection
  private readonly all = new Map<string, Connection>()
  private readonly open: OpenBackend

  constructor(connections: readonly [Connection, ...Connection[]], open: OpenBackend) {
    for (const connection of connections) this.all.set(connection.id, connection)
    this.current = connections[0]
    this.open = open
  }

  find(id: string): Connection | undefined {
    return this.all.get(id)
  }

  info(): BackendInfo {
    const { id, backend, suggestions } = this.current
    return {
      id,
      protocol: backend.protocol,
      suggestions,
      can: { chooseAgent: 'agents' in backend, chooseFolder: 'create' in backend },
    }
  }

  async connect({ url, token = '' }: Connect): Promise<void> {
    const id = parseAddress(url)
    const bearer = token.trim().replace(/^Bearer\s+/i, '')
    // Checked here because `fetch` would quote a bad header value in its error.
    if (/[^ -~]/.test(bearer))
      throw new Refusal(
        400,
        'bad_token',
        'The token holds a line break or a character that HTTP cannot carry. Paste it again.',
      )
    const backend = this.open(id, bearer ? { authorization: `Bearer ${bearer}` } : {})
    await backend.check()
    this.current = { id, backend }
    this.all.set(id, this.current)
  }
}
