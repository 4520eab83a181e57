import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tell, UsageError } from './terminal'

const ANSWER_MS = 2000

type Owner = { pid: number; address?: string; query?: string }

function ownerIn(file: string): Owner | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Owner
  } catch {
    return undefined
  }
}

/** A process id can be given out again after a crash, so its port must be open too. A busy launcher is slow, not gone. */
async function isAlive({ pid, address }: Owner): Promise<boolean> {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') return false
  }
  if (pid === process.pid || !address) return pid !== process.pid
  const probe = fetch(`${address}/api/v1/host`, { method: 'HEAD', signal: AbortSignal.timeout(ANSWER_MS) })
  return probe.then(
    () => true,
    (error: Error) => error.name === 'TimeoutError',
  )
}

/**
 * Two launchers would each take the other's live runs for abandoned, and close them. The function returned notes this
 * one's address. A folder that cannot be written is not locked, since no log can be harmed there.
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
  const { pid } = process
  const failure = write({ pid }, 'wx')
  if (failure && !existsSync(file))
    tell(
      `upshot: warning: ${folder} cannot be written (${failure}). The chat goes on, and is not saved until it can be.`,
    )
  else if (failure) {
    const owner = ownerIn(file)
    if (owner && (await isAlive(owner))) {
      const where = owner.address ? `Open ${owner.address}${path}${owner.query ?? ''}` : `It is process ${owner.pid}`
      throw new UsageError(`another Upshot is using ${folder}. ${where}, or pass --data-dir for a separate one.`)
    }
    write({ pid }, 'w')
  }
  process.on('exit', () => {
    if (ownerIn(file)?.pid === pid) rmSync(file, { force: true })
  })
  return (address, query) => void write({ pid, address, query }, 'w')
}
