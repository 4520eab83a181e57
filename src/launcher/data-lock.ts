import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tell, UsageError } from './terminal'

const ANSWER_MS = 2000
const STARTING_MS = 10_000
/** Launchers that take over one stale lock together all write it, and then see whose it is. */
const TAKEOVER_MS = 60
const RETRY_MS = 2000

type Owner = { pid: number; since: number; address?: string; query?: string }

function ownerIn(file: string): Owner | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Owner
  } catch {
    return undefined
  }
}

/** A process id can be given out again after a crash, so its port must be open too. A busy launcher is slow, not gone. */
async function isAlive({ pid, since, address }: Owner): Promise<boolean> {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') return false
  }
  if (pid === process.pid) return false
  if (!address) return Date.now() - since < STARTING_MS
  const probe = fetch(`${address}/api/v1/host`, { method: 'HEAD', signal: AbortSignal.timeout(ANSWER_MS) })
  return probe.then(
    () => true,
    (error: Error) => error.name === 'TimeoutError',
  )
}

/**
 * Two launchers would each take the other's live runs for abandoned, and close them. The function returned notes this
 * one's address. A folder that cannot be written is locked once it can be.
 */
export async function lockDataFolder(folder: string, path: string): Promise<(address: string, query: string) => void> {
  const file = join(folder, 'launcher.json')
  const write = (owner: Owner, flag: string): string | undefined => {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      writeFileSync(file, JSON.stringify(owner), { flag, mode: 0o600 })
      return undefined
    } catch (error) {
      return (error as NodeJS.ErrnoException).code
    }
  }
  const own = { pid: process.pid, since: Date.now() }
  let failure = write(own, 'wx')
  while (failure === 'EEXIST') {
    const owner = ownerIn(file)
    if (owner && (await isAlive(owner))) {
      const where = owner.address ? `Open ${owner.address}${path}${owner.query ?? ''}` : `It is process ${owner.pid}`
      throw new UsageError(`another Upshot is using ${folder}. ${where}, or pass --data-dir for a separate one.`)
    }
    if (ownerIn(file)?.since !== owner?.since) continue
    failure = write(own, 'w')?.replace('EEXIST', 'ENOTDIR')
    await sleep(TAKEOVER_MS)
    if (!failure && ownerIn(file)?.pid !== own.pid) failure = 'EEXIST'
  }
  if (failure)
    tell(
      `upshot: warning: ${folder} cannot be written (${failure}). The chat goes on, and is not saved until it can be.`,
    )
  process.on('exit', () => {
    if (ownerIn(file)?.pid === own.pid) rmSync(file, { force: true })
  })

  let retry: ReturnType<typeof setTimeout> | undefined
  return function publish(address, query) {
    clearTimeout(retry)
    if (write({ ...own, address, query }, 'w')) retry = setTimeout(publish, RETRY_MS, address, query)
  }
}
