import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import { jsonIn } from '../../backends/fields'
import type { RunResult } from '../../engine/library/run-once'
import type { Ask, Reply } from '../../transcript/events'
import type { Caller } from '../caller'

/* What `upshot run` and the process that holds the data folder say to each other, as JSON Lines on a local socket. */

export type RunFlags = {
  config?: string
  header?: string[]
  model?: string
  protocol?: string
  acp?: string
  env?: string[]
  agent?: string
  cwd?: string
  conversation?: string
}

export type RunRequest = Caller & {
  type: 'run'
  /** From the lock file, which only the folder's owner can read. */
  secret: string
  version: string
  words: string[]
  flags: RunFlags
  usualConfig: string
  prompt: string
  canAsk: boolean
}

export type ToHost = RunRequest | { type: 'reply'; askId: string; reply: Reply } | { type: 'stop' }

export type FromHost =
  | { type: 'accepted' }
  | { type: 'warning' | 'progress'; text: string }
  | { type: 'ask'; ask: Ask }
  | { type: 'withdraw' }
  | ({ type: 'result' } & RunResult)
  /** `status` is the exit status. */
  | { type: 'error'; text: string; status: number }

export function send(socket: Socket, message: ToHost | FromHost): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`)
}

/** A socket that fails also closes, so its error needs no handling of its own. */
export function onMessage<Message>(socket: Socket, listener: (message: Message) => void): void {
  socket.on('error', () => {})
  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) => listener((jsonIn(line) ?? {}) as Message))
}
