import { execFileSync } from 'node:child_process'
import { join } from 'node:path'

export const ACP_AGENT = `"${process.execPath}" "${join(import.meta.dirname, '../official/acp-agent.mjs')}"`

/** Those of `pids` that still run. A container may leave the ended ones as zombies. */
export function stillRunning(pids) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'stat='], { encoding: 'utf8' }).split('\n')
  const live = rows.map((row) => row.trim().split(/\s+/)).filter(([, state]) => !state?.startsWith('Z'))
  return pids.filter((pid) => live.some(([id]) => Number(id) === pid))
}
