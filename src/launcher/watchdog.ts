import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'

/**
 * Waits for its input to close, which also happens when the launcher is killed. Then it ends the program's process group,
 * and those of its descendants, since agents give each shell command a group of its own.
 */
const SCRIPT = `
read -r _
groups=$(ps -A -o pid= -o ppid= -o pgid= | awk -v root="$1" '
  { parent[$1] = $2; group[$1] = $3 }
  END {
    for (pid in parent) {
      for (up = pid; up > 1 && (up in parent) && group[up] != root; ) up = parent[up]
      if ((up in parent) && group[up] == root && group[pid] != root) print group[pid]
    }
  }')
groups=$(echo "$1" $groups)
signal() { for group in $groups; do kill -s "$1" -- "-$group"; done; }
# "kill -0" would count zombies, which a container may never collect.
running() {
  ps -A -o pgid= -o stat= | awk -v groups=" $groups " '
    index(groups, " " $1 " ") && $2 !~ /^Z/ { found = 1 }
    END { exit NR && !found }'
}
signal TERM
tenths=$2
while [ $((tenths -= 1)) -ge 0 ]; do running || exit 0; sleep 0.1; done
signal KILL
`

export type Watch = {
  /** Sends SIGTERM to the program and to what it started, and SIGKILL after the grace period. */
  end(): Promise<void>
  /** Stops watching. Call it once the program has left nothing running, because its process id can be reused. */
  dismiss(): void
}

type Options = {
  graceMs: number
  /** Keeps the program's input open. Otherwise it would exit first, and its children could no longer be found. */
  holdsInput?: boolean
}

/** Windows has no process groups and no SIGTERM. */
function watchOnWindows(child: ChildProcessWithoutNullStreams): Watch {
  const kill = (): void => {
    if (child.exitCode === null) spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'])
  }
  const dismiss = (): void => void process.off('exit', kill)
  process.on('exit', kill)
  child.once('exit', dismiss)
  return { end: async () => kill(), dismiss }
}

/** Ends the program's process group when the launcher exits, even after `kill -9`. */
export function watchOver(child: ChildProcessWithoutNullStreams, { graceMs, holdsInput }: Options): Watch {
  if (process.platform === 'win32') return watchOnWindows(child)
  const watchdog = spawn('/bin/sh', ['-c', SCRIPT, 'upshot-watchdog', String(child.pid), String(graceMs / 100)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore', holdsInput ? child.stdin : 'ignore'],
  })
  const done = once(watchdog, 'exit').catch(() => child.kill('SIGKILL'))
  return {
    async end() {
      watchdog.stdin?.destroy()
      await done
    },
    dismiss: () => void watchdog.kill('SIGKILL'),
  }
}
