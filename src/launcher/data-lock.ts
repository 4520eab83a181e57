import {
  constants,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tell, UsageError } from './terminal'

const ANSWER_MS = 2000
const STARTING_MS = 10_000
const POLL_MS = 20
const RETRY_MS = 2000

type Owner = { pid: number; since: number; address?: string; query?: string }

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code

function textIn(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8')
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
    return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? '' : undefined
  }
}

function ownerOf(text: () => string): Owner | undefined {
  try {
    return JSON.parse(text()) as Owner
  } catch {
    return undefined
  }
}

/** A lock that is seen half written would be taken for stale, so it is written aside and then put in place. */
function write<T>(
  file: string,
  place: (draft: string, file: string) => T,
  where?: Pick<Owner, 'address' | 'query'>,
): T {
  const owner: Owner = { pid: process.pid, since: Date.now(), ...where }
  const draft = `${file}.${owner.pid}`
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  try {
    writeFileSync(draft, JSON.stringify(owner), { mode: 0o600 })
    return place(draft, file)
  } finally {
    rmSync(draft, { force: true })
  }
}

/** False if the file is there already. The copy is for file systems that have no hard links. */
function placeNew(draft: string, file: string): boolean {
  try {
    linkSync(draft, file)
  } catch {
    try {
      copyFileSync(draft, file, constants.COPYFILE_EXCL)
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return false
      throw error
    }
  }
  return true
}

/** A process id can be given out again after a crash, so its port must be open too. A busy launcher is slow, not gone. */
async function isAlive({ pid, since, address }: Owner): Promise<boolean> {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return false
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
 * Takes the lock, or returns its living owner. A stale lock is removed only under a second lock of the same kind, so
 * that a launcher that is slow to remove it cannot remove its successor.
 */
async function take(file: string): Promise<Owner | undefined> {
  for (;;) {
    const seen = textIn(file)
    if (seen === undefined) {
      if (write(file, placeNew)) return undefined
      continue
    }
    const owner = ownerOf(() => seen)
    if (owner && (await isAlive(owner))) return owner
    const guard = `${file}.takeover`
    if (await take(guard)) {
      await sleep(POLL_MS)
      continue
    }
    try {
      if (textIn(file) === seen) rmSync(file, { force: true })
    } finally {
      rmSync(guard, { force: true })
    }
  }
}

/**
 * Two launchers would each take the other's live runs for abandoned, and close them. The function returned notes this
 * one's address. A folder that cannot be written is locked once it can be.
 */
export async function lockDataFolder(folder: string, path: string): Promise<(address: string, query: string) => void> {
  const file = join(folder, 'launcher.json')
  const owner = await take(file).catch((error: unknown) => {
    tell(
      `upshot: warning: ${folder} cannot be written (${codeOf(error)}). The chat goes on, and is not saved until it can be.`,
    )
    return undefined
  })
  if (owner) {
    const where = owner.address ? `Open ${owner.address}${path}${owner.query ?? ''}` : `It is process ${owner.pid}`
    throw new UsageError(`another Upshot is using ${folder}. ${where}, or pass --data-dir for a separate one.`)
  }
  process.on('exit', () => {
    if (ownerOf(() => readFileSync(file, 'utf8'))?.pid === process.pid) rmSync(file, { force: true })
  })

  let retry: ReturnType<typeof setTimeout> | undefined
  return function publish(address, query) {
    clearTimeout(retry)
    try {
      write(file, renameSync, { address, query })
    } catch {
      retry = setTimeout(publish, RETRY_MS, address, query)
    }
  }
}
