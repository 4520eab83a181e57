import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { stat } from 'node:fs/promises'
import { within } from '../../backends/within'
import type { Delivery } from '../../engine/hooks/hook'
import type { HookOutcome } from '../../transcript/events'
import type { Environment } from '../credentials'
import { KEPT_BYTES, verdictIn } from './deny'
import { Excerpt } from './excerpt'
import { killGroup, outliveLeader, trackGroup } from './process-group'

/** A child left in the background keeps the pipes open, and the verdict must not wait for it. */
const LAST_OUTPUT_MS = 250
/** Python and the shells exit with 2 for a script that is not there, which must not reach the agent as a verdict. */
const NO_SCRIPT = /^\S*(python[\d.]*|sh|dash): (\d+: )?(can't open|cannot open) .*$/i
const STDOUT_BYTES = 2 * 1024 * 1024

export type Command = { command: string; timeout: number; folder: string; env?: Environment }

/** The payload goes only to standard input, so nothing that a model wrote is ever read by the shell. */
export async function runCommand(
  { command, timeout, folder, env }: Command,
  { payload, signal }: Delivery,
): Promise<HookOutcome> {
  const exists = (await stat(payload.cwd).catch(() => undefined))?.isDirectory()
  signal.throwIfAborted()
  const child = spawn(command, {
    shell: true,
    cwd: exists ? payload.cwd : undefined,
    env: { ...process.env, ...env, UPSHOT_CONFIG_DIR: folder },
    detached: process.platform !== 'win32',
    windowsHide: true,
  })
  await once(child, 'spawn')
  const pid = child.pid as number
  trackGroup(pid)
  const [stdout, stderr] = [new Excerpt(STDOUT_BYTES), new Excerpt(KEPT_BYTES)]
  child.stdout.on('data', (chunk: Buffer) => stdout.add(chunk))
  child.stderr.on('data', (chunk: Buffer) => stderr.add(chunk))
  // A hook is free not to read its input.
  child.stdin.on('error', () => {}).end(`${JSON.stringify(payload)}\n`)

  const deadline = Date.now() + timeout * 1000
  let late = false
  const timer = setTimeout(() => {
    late = true
    killGroup(pid)
  }, timeout * 1000)
  const kill = (): void => killGroup(pid)
  signal.addEventListener('abort', kill)
  if (signal.aborted) kill()
  const closed = once(child, 'close')
  const [code, killer] = (await once(child, 'exit')) as [number | null, string | null]
  clearTimeout(timer)
  signal.removeEventListener('abort', kill)
  outliveLeader(pid, deadline)
  await within(LAST_OUTPUT_MS, closed)

  const said = stderr.toString().trim() || undefined
  if (late) return { status: 'failed', text: `It was ended after its timeout of ${timeout} s.`, stderr: said }
  if (code === 2 && !NO_SCRIPT.test(said ?? '')) return { status: 'blocked', text: said }
  if (code === 0) return { ...verdictIn(stdout.toString()), stderr: said }
  return {
    status: 'failed',
    text: killer ? `It was ended by ${killer}.` : `It exited with status ${code}.`,
    stderr: said,
  }
}
