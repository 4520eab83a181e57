import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import { killGroup, outliveLeader, trackGroup } from '../hooks/process-group'

/**
 * Waits for its input to close, which also happens when the launcher is killed. Then it ends the agent's process group,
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
for _ in 1 2 3 4 5 6 7 8 9 10; do running || exit 0; sleep 0.1; done
signal KILL
`

/** Sees to it that the agent and what it started end with the launcher. The result ends them now. */
export function watchOver(agent: ChildProcessWithoutNullStreams): () => Promise<void> {
  const pid = agent.pid as number
  if (process.platform === 'win32') {
    trackGroup(pid)
    agent.once('exit', () => outliveLeader(pid, 0))
    return async () => killGroup(pid)
  }
  // It holds the agent's input open, or the agent could leave first and its children could no longer be traced.
  const watchdog = spawn('/bin/sh', ['-c', SCRIPT, 'upshot-watchdog', String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore', agent.stdin],
  })
  const done = once(watchdog, 'exit').catch(() => agent.kill('SIGKILL'))
  return async () => {
    watchdog.stdin?.destroy()
    await done
  }
}
