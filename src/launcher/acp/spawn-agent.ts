import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { Readable, Writable } from 'node:stream'
import { stripVTControlCharacters } from 'node:util'
import type { Peer } from '../../backends/acp/link'
import { BackendError, causeOf } from '../../backends/backend'
import { withTimeout } from '../../backends/with-timeout'
import type { Environment } from '../credentials'
import { watchOver } from '../watchdog'
import { withoutEscapes } from './without-escapes'

const STDERR_CHARACTERS = 2000
const STDERR_LINES = 20
const GRACE_MS = 1000
const LAST_OUTPUT_MS = 250

/** `env` is laid over `inherited`, which by default is the launcher's environment. What `env` leaves undefined is withheld. */
export type AgentCommand = {
  command: string
  cwd: string
  env?: Environment
  inherited?: Environment
  /** The one folder of an agent that runs in a container or the like, where this machine's folders mean nothing. */
  isolatedFolder?: string
}

export async function spawnAgent({ command, cwd, env, inherited = process.env }: AgentCommand): Promise<Peer> {
  const child = spawn(command, {
    shell: true,
    cwd,
    env: { ...inherited, ...env },
    detached: process.platform !== 'win32',
    windowsHide: true,
  })
  await once(child, 'spawn').catch((error: unknown) => {
    throw new BackendError('agent_exited', `The agent could not be started (${causeOf(error)}).`)
  })
  const watch = watchOver(child, { graceMs: GRACE_MS, holdsInput: true })
  let stderr = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_CHARACTERS)
  })
  const drained = once(child.stderr, 'close')
  const ended = once(child, 'exit').then(async ([status, killer]) => {
    void watch.end()
    await withTimeout(LAST_OUTPUT_MS, drained)
    return killer ? `was ended by ${killer}` : `exited with status ${status}`
  })
  return {
    input: Writable.toWeb(child.stdin),
    output: withoutEscapes(Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>),
    ended,
    stderr: () => stripVTControlCharacters(stderr).trim().split('\n').slice(-STDERR_LINES).join('\n'),
    stop: () => watch.end(),
  }
}
