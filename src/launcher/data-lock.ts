import { once } from 'node:events'
import {
  constants,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { connect } from 'node:net'
import { dirname, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import envPaths from 'env-paths'
import { tell, UsageError } from './terminal'

const ANSWER_MS = 2000
const STARTING_MS = 10_000
const POLL_MS = 20
const RETRY_MS = 2000
const WATCH_MS = 1000

/** `folder` identifies the folder that was locked, so that the lock in a copy of it binds nobody. */
type Owner = { pid: number; since: number; folder?: string } & Contact

/** Where the owner can be reached: by a browser, and by `upshot run`. */
type Contact = { address?: string; query?: string; socket?: { path: string; secret: string } }

export class FolderInUse extends UsageError {
  readonly socket: Contact['socket']

  constructor(message: string, socket: Contact['socket']) {
    super(message)
    this.socket = socket
  }
}

export function dataFolder(given: string | undefined): string {
  return resolve(given ?? envPaths('upshot', { suffix: '' }).data)
}

export type DataLock = {
  /** Writes this launcher's address into the lock, so that a second launcher can point to it. */
  publish(contact: Contact): void
  /** Throws if the folder has been removed or replaced since it was locked. */
  requireHeld: () => void
  /** Calls the listener once, soon after that has happened. */
  onLost(listener: () => void): void
}

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code

function identityOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
  return stats && `${stats.dev}:${stats.ino}`
}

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
function write<T>(file: string, place: (draft: string, file: string) => T, where?: Contact): T {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  const owner: Owner = { pid: process.pid, since: Date.now(), folder: identityOf(dirname(file)), ...where }
  const draft = `${file}.${owner.pid}`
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
async function isAlive({ pid, since, address, socket }: Owner): Promise<boolean> {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return false
  }
  if (pid === process.pid) return false
  if (socket && !address) {
    const link = connect(socket.path)
    return once(link, 'connect')
      .then(
        () => true,
        () => false,
      )
      .finally(() => link.destroy())
  }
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
    const isCopied = owner?.folder !== undefined && owner.folder !== identityOf(dirname(file))
    if (owner && !isCopied && (await isAlive(owner))) return owner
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

/** Changes when the lock is removed, replaced or overwritten. */
function stampOf(file: string): string | undefined {
  try {
    const { ino, mtimeMs } = statSync(file)
    return `${ino}:${mtimeMs}`
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? 'missing' : undefined
  }
}

/**
 * Two launchers would each take the other's live runs for abandoned, and close them. A folder that cannot be written is
 * locked once it can be. The lock libraries judge a lock by its age, which makes a restart after a crash wait, and takes
 * the lock from a launcher whose machine has slept.
 */
export async function lockDataFolder(folder: string, path: string): Promise<DataLock> {
  const file = join(folder, 'launcher.json')
  let held: string | undefined
  try {
    const owner = await take(file)
    if (owner) {
      const where = owner.address
        ? `Open ${owner.address}${path}${owner.query ?? ''}`
        : `Wait for process ${owner.pid} to end`
      throw new FolderInUse(
        `another Upshot is using ${folder}. ${where}, or pass --data-dir for a separate one.`,
        owner.socket,
      )
    }
    held = stampOf(file)
  } catch (error) {
    if (error instanceof UsageError) throw error
    tell(
      `upshot: warning: ${folder} cannot be written (${codeOf(error)}). The chat goes on, and is not saved until it can be.`,
    )
  }
  const isLost = (): boolean => held !== undefined && (stampOf(file) ?? held) !== held
  process.on('exit', () => {
    if (!isLost() && ownerOf(() => readFileSync(file, 'utf8'))?.pid === process.pid) rmSync(file, { force: true })
  })

  let retry: ReturnType<typeof setTimeout> | undefined
  function publish(contact: Contact): void {
    clearTimeout(retry)
    try {
      if (isLost()) return
      write(file, renameSync, contact)
      held = stampOf(file)
    } catch {
      retry = setTimeout(publish, RETRY_MS, contact)
    }
  }
  return {
    publish,
    requireHeld() {
      if (isLost()) throw new Error('its data folder has been removed or replaced')
    },
    onLost(listener) {
      const watch = setInterval(() => {
        if (!isLost()) return
        clearInterval(watch)
        listener()
      }, WATCH_MS).unref()
    },
  }
}
