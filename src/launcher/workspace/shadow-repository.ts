import { existsSync, statSync } from 'node:fs'
import { appendFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { git, rawFields } from './git'

/** These outrank the project's `.gitattributes`, so that bytes are stored as they are. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !eol !diff\n'
const SETTINGS = [
  'core.ignoreCase=false',
  'core.compression=1',
  'core.fsync=loose-object',
  'core.fsyncMethod=batch',
  // An edit then rewrites a small index, and not the entries of every file.
  'core.splitIndex=true',
  'splitIndex.sharedIndexExpire=now',
  'index.version=4',
  'index.skipHash=true',
].flatMap((setting) => ['-c', setting])
/** Many files go into one pack, not a file each. git's work on a pack grows with the square of its size. */
const PACK_FROM = 100
const PACK_SIZE = 5000
const OWNER_ONLY = 'info/owner-only'
/** A batch of files is held in memory at once. */
const BLOBS_AT_ONCE = 50

/**
 * A git repository of Upshot's own, in the data folder, whose work tree is the project. It has its own index and objects,
 * and reads no configuration of the project, the person or the system. So it knows no filter or hook to run.
 */
export class ShadowRepository {
  private readonly path: string
  /** What the index holds, as far as that is known without reading it. */
  private index?: { paths: Set<string>; tree?: string; stamp?: string }

  constructor(path: string) {
    this.path = path
  }

  /** Only a command that reads the project's files needs its `root`. */
  run(args: readonly string[], { root, input }: { root?: string; input?: string } = {}): Promise<Buffer> {
    const env = {
      GIT_DIR: this.path,
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_CONFIG_NOSYSTEM: '1',
      ...(root && { GIT_WORK_TREE: root }),
    }
    return git([...SETTINGS, ...args], { cwd: root ?? this.path, input, env })
  }

  /** git replaces the index whenever it writes it, so this tells whether someone else has. */
  private indexStamp(): string {
    const stats = statSync(join(this.path, 'index'), { throwIfNoEntry: false })
    return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`
  }

  /** Call it before each write. There is one writer at a time, so a lock can only be left from a crash. */
  async prepare(): Promise<void> {
    const attributes = join(this.path, 'info/attributes')
    await rm(join(this.path, 'index.lock'), { force: true })
    if (this.index?.stamp !== this.indexStamp()) this.index = undefined
    if (existsSync(attributes)) return
    await mkdir(join(this.path, 'info'), { recursive: true, mode: 0o700 })
    await this.run(['init', '--quiet', '--bare', '--template='])
    await writeFile(attributes, ATTRIBUTES)
  }

  /** The raw paths in the index. */
  async paths(root: string): Promise<ReadonlySet<string>> {
    this.index ??= { paths: new Set(rawFields(await this.run(['ls-files', '-z'], { root }))) }
    return this.index.paths
  }

  /** Saves and removes these raw paths, and gives the tree of all that the index then holds. */
  async update(root: string, saved: string[], removed: string[]): Promise<string> {
    const { index } = this
    if (index?.tree && saved.length + removed.length === 0) return index.tree
    this.index = undefined
    const update = (args: string[], paths: string[]): Promise<Buffer> =>
      this.run([...args, '-z', '--stdin'], { root, input: `${paths.join('\0')}\0` })
    if (removed.length > 0) await update(['update-index', '--force-remove'], removed)
    const packing = saved.length >= PACK_FROM ? ['-c', 'core.bigFileThreshold=0'] : []
    const add = [...packing, 'update-index', '--add', '--replace']
    // git refuses a batch if one of its files has vanished meanwhile. Then the index is read again the next time.
    let hasVanished = false
    for (let start = 0; start < saved.length; start += PACK_SIZE) {
      const batch = saved.slice(start, start + PACK_SIZE)
      await update(add, batch).catch(() => {
        hasVanished = true
        return update([...add, '--remove'], batch)
      })
    }
    const tree = (await this.run(['write-tree', '--missing-ok'], { root })).toString().trim()
    if (index && !hasVanished) {
      for (const path of removed) index.paths.delete(path)
      for (const path of saved) index.paths.add(path)
      this.index = { paths: index.paths, tree, stamp: this.indexStamp() }
    }
    return tree
  }

  /** git keeps only a file's executable bit. These raw paths were readable by their owner alone, and must come back so. */
  async markOwnerOnly(paths: readonly string[]): Promise<void> {
    if (paths.length > 0) await appendFile(join(this.path, OWNER_ONLY), `${paths.join('\0')}\0`, 'latin1')
  }

  async ownerOnly(): Promise<Set<string>> {
    const file = join(this.path, OWNER_ONLY)
    return new Set(existsSync(file) ? rawFields(await readFile(file)) : [])
  }

  /** Yields each item with the bytes of its blob, or with nothing if it has no blob. */
  async *withBlobs<Item>(
    items: readonly Item[],
    idOf: (item: Item) => string | undefined,
  ): AsyncGenerator<[Item, Buffer | undefined]> {
    for (let start = 0; start < items.length; start += BLOBS_AT_ONCE) {
      const batch = items.slice(start, start + BLOBS_AT_ONCE)
      const input = batch.flatMap((item) => idOf(item)?.concat('\n') ?? []).join('')
      const output = input ? await this.run(['cat-file', '--batch'], { input }) : Buffer.alloc(0)
      let at = 0
      for (const item of batch) {
        if (idOf(item) === undefined) {
          yield [item, undefined]
          continue
        }
        const from = output.indexOf('\n', at) + 1
        const size = /^\w+ blob (\d+)\n$/.exec(output.toString('latin1', at, from))?.[1]
        if (size === undefined) throw new Error('a snapshot in the data folder is damaged')
        at = from + Number(size) + 1
        yield [item, output.subarray(from, at - 1)]
      }
    }
  }
}
