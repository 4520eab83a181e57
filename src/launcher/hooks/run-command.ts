import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { stat } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Delivery } from '../../engine/hooks/hook'
import type { HookOutcome } from '../../transcript/events'
import type { Caller } from '../caller'
import { type Environment, mayLack, withheldIn } from '../credentials'
import { type Watch, watchOver } from '../watchdog'
import { awakeTimeout, type Timeout, withinAwake } from './awake-timeout'
import { Excerpt } from './excerpt'
import { KEPT_BYTES, VERDICT_BYTES, verdictIn } from './verdict'

/** A child left in the background keeps the pipes open, and the verdict must not wait for it. */
const LAST_OUTPUT_MS = 250
/** How long a hook has to clean up, between SIGTERM and SIGKILL. */
const GRACE_MS = 2000
const CHECK_EVERY_MS = 200
/** Python and the shells exit with 2 for a script that is not there, which must not reach the agent as a verdict. */
const NO_SCRIPT = /^\S*(python[\d.]*|sh|dash): (\d+: )?(can't open|cannot open) .*$/i

/** `folder` is that of the configuration file. `env` is laid over the caller's environment. */
export type Command = { command: string; timeout: number; folder: string; env?: Environment }

function hasMembers(group: number): boolean {
  try {
    return process.platform !== 'win32' && process.kill(-group, 0)
  } catch {
    return false
  }
}

/** What a hook has left in the background may go on until the hook's timeout, and the watchdog then ends it. */
async function watchLeftovers(group: number, watch: Watch, timeout: Timeout): Promise<void> {
  while (!timeout.signal.aborted && hasMembers(group)) await sleep(CHECK_EVERY_MS)
  timeout.cancel()
  if (!timeout.signal.aborted) watch.dismiss()
}

function withheldHint({ command, env }: Command, stderr = ''): string {
  const withheld = withheldIn(env)
  if (!mayLack(withheld, stderr) && !withheld.some((name) => command.includes(name))) return ''
  return ` Upshot keeps ${withheld.join(', ')} from hooks. To pass a credential on, add env = ["${withheld[0]}"] to this hook.`
}

/** The payload goes only to standard input, so nothing that a model wrote is ever read by the shell. */
export async function runCommand(
  hook: Command,
  { payload, cwd = '', signal }: Delivery,
  caller: Caller,
): Promise<HookOutcome> {
  const exists = (await stat(cwd).catch(() => undefined))?.isDirectory()
  signal.throwIfAborted()
  const folder = exists ? cwd : caller.cwd
  const guessed = exists ? undefined : '1'
  const child = spawn(hook.command, {
    shell: true,
    cwd: folder,
    env: {
      ...caller.env,
      ...hook.env,
      CLAUDE_PROJECT_DIR: folder,
      UPSHOT_CONFIG_DIR: hook.folder,
      UPSHOT_CWD_GUESSED: guessed,
    },
    detached: process.platform !== 'win32',
    windowsHide: true,
  })
  await once(child, 'spawn')
  const watch = watchOver(child, { graceMs: GRACE_MS })
  const [stdout, stderr] = [new Excerpt(VERDICT_BYTES), new Excerpt(KEPT_BYTES)]
  child.stdout.on('data', (chunk: Buffer) => stdout.add(chunk))
  child.stderr.on('data', (chunk: Buffer) => stderr.add(chunk))
  // A hook is free not to read its input.
  child.stdin.on('error', () => {}).end(`${JSON.stringify(payload)}\n`)

  const timeout = awakeTimeout(hook.timeout * 1000)
  for (const cause of [timeout.signal, signal]) cause.addEventListener('abort', () => void watch.end())
  if (signal.aborted) void watch.end()
  const closed = once(child, 'close')
  const [code, killer] = (await once(child, 'exit')) as [number | null, string | null]
  const isLate = timeout.signal.aborted
  // The shell leaves at SIGTERM, while the script that it started may still be cleaning up.
  if (isLate || signal.aborted) await watch.end().finally(() => timeout.cancel())
  else void watchLeftovers(child.pid as number, watch, timeout)
  await withinAwake(LAST_OUTPUT_MS, closed)

  const said = stderr.toString().trim() || undefined
  const failed = (text: string): HookOutcome => ({ status: 'failed', text, stderr: said, folder })
  if (isLate) return failed(`It was ended after its timeout of ${hook.timeout} s.`)
  if (code === 2 && !NO_SCRIPT.test(said ?? '')) return { status: 'blocked', text: said, folder }
  if (code === 0) return { ...verdictIn(stdout.toString(), payload.hook_event_name), stderr: said, folder }
  return failed(killer ? `It was ended by ${killer}.` : `It exited with status ${code}.${withheldHint(hook, said)}`)
}
