import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { version } from '../../../package.json'
import type { RunHost } from './guest'
import { onMessage, type RunRequest, send, type ToHost } from './messages'

export type RunSocket = {
  path: string
  secret: string
  /** Takes no more runs, and resolves when those under way have ended. */
  close(): Promise<void>
}

const FOLDER_PREFIX = 'upshot-run-'

/** A path in the data folder could be too long for a socket, and would get into backups. */
function newSocketPath(): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\${FOLDER_PREFIX}${randomUUID()}`
  return join(mkdtempSync(join(tmpdir(), FOLDER_PREFIX)), 'socket')
}

/** Listens for `upshot run` in a folder that only this account can enter. No HTTP route can start a command. */
export async function listenForRuns(host: RunHost): Promise<RunSocket> {
  const [path, secret] = [newSocketPath(), randomUUID()]
  async function start(socket: Socket, request: RunRequest): Promise<void> {
    if (request.secret !== secret) return void socket.destroy()
    send(socket, { type: 'accepted' })
    const text = `Upshot ${version} is using this data folder, and this is ${request.version}. Restart it, or pass --data-dir.`
    if (request.version !== version) send(socket, { type: 'error', text, status: 2 })
    else await (await import('./host-run')).hostRun(host, socket, request)
    socket.end()
  }
  const server = createServer((socket) =>
    onMessage<ToHost>(socket, (message) => message.type === 'run' && void start(socket, message)),
  )
  await once(server.listen(path), 'listening')
  if (process.platform !== 'win32') process.on('exit', () => rmSync(dirname(path), { recursive: true, force: true }))
  return {
    path,
    secret,
    async close() {
      const count = (): Promise<number> => new Promise((resolve) => server.getConnections((_, open) => resolve(open)))
      // The socket also shows that the folder's lock is alive, so it stays open for as long as any run does.
      while ((await count()) > 0) await new Promise((resolve) => setTimeout(resolve, 20))
      server.removeAllListeners('connection').on('connection', (socket) => socket.destroy())
    },
  }
}
