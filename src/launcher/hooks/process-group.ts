import { spawnSync } from 'node:child_process'

/** A process id is free for reuse once its group is empty, so a group is signalled only while it is known to be there. */
const CHECK_EVERY_MS = 200

const groups = new Set<number>()

function signal(pid: number, name: 'SIGKILL' | 0): boolean {
  try {
    return process.kill(-pid, name)
  } catch {
    return false
  }
}

export function killGroup(pid: number): void {
  if (!groups.delete(pid)) return
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'])
  else signal(pid, 'SIGKILL')
}

export function trackGroup(pid: number): void {
  if (!process.listeners('exit').includes(killAll)) process.on('exit', killAll)
  groups.add(pid)
}

/** Its leader has exited. What that left running may go on until `deadline`. */
export function outliveLeader(pid: number, deadline: number): void {
  if (process.platform === 'win32' || !signal(pid, 0)) groups.delete(pid)
  else if (Date.now() >= deadline) killGroup(pid)
  else setTimeout(outliveLeader, CHECK_EVERY_MS, pid, deadline).unref()
}

function killAll(): void {
  for (const pid of groups) killGroup(pid)
}
