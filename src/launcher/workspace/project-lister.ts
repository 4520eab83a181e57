import { lstatSync, readdirSync } from 'node:fs'
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import { git, rawFields, rawPath } from './git'
import { parentsOf } from './project-files'

/** Raw paths. One that ends in a slash is a folder, and stands for all that it holds. */
export type Listing = { files: string[]; skipped: string[]; empty: string[] }
type Folder = { stamp?: string; children: string[]; isRepository: boolean }

/** Some file systems count time in steps of two seconds, so a folder can change again and keep so recent a time. */
const SETTLED_MS = 3000
const FOLDERS_AT_ONCE = 500

/** The leading `./` keeps a name that starts with a colon from being read as a pattern. */
async function ignoredAmong(root: string, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set()
  const input = paths.map((path) => `./${path.replace(/\/$/, '')}\0`).join('')
  const options = { cwd: root, input, env: { GIT_FLUSH: '0' }, mayFindNothing: true }
  const output = await git(['check-ignore', '--no-index', '-z', '--stdin'], options)
  return new Set(rawFields(output).map((path) => path.slice('./'.length)))
}

/**
 * Lists the files that a project's git would count, and what it would skip. `git ls-files` reads every folder for each
 * of the two, which doubles the time of a snapshot. This reads only the folders that have changed since its last listing.
 */
export class ProjectLister {
  readonly root: string
  private folders = new Map<string, Folder>()
  /** `paths` has the tracked files and their folders. */
  private tracked?: { output: Buffer; paths: Set<string> }

  constructor(root: string) {
    this.root = root
  }

  private async trackedPaths(): Promise<Set<string>> {
    const output = await git(['ls-files', '-z'], { cwd: this.root })
    if (this.tracked?.output.equals(output)) return this.tracked.paths
    const files = rawFields(output)
    const folders = new Set(files.map((path) => path.slice(0, path.lastIndexOf('/') + 1)))
    const parents = [...folders].flatMap(parentsOf).map((parent) => `${parent}/`)
    this.tracked = { output, paths: new Set(['', ...files, ...parents]) }
    return this.tracked.paths
  }

  /** A folder's time of change moves whenever a name in it is added or removed. Nothing if it cannot be read. */
  private read(path: string, last?: Folder): Folder | undefined {
    try {
      const place = rawPath(this.root, path)
      const { ino, ctimeMs } = lstatSync(place)
      const stamp = Date.now() - ctimeMs > SETTLED_MS ? `${ino} ${ctimeMs}` : undefined
      if (stamp && last?.stamp === stamp) return last
      const entries = readdirSync(place, { encoding: 'latin1', withFileTypes: true })
      const children = entries
        .filter(({ name }) => name !== '.git')
        .map((entry) => `${path}${entry.name}${entry.isDirectory() ? '/' : ''}`)
      return { stamp, children, isRepository: children.length < entries.length }
    } catch {
      return undefined
    }
  }

  async list(): Promise<Listing> {
    const tracked = await this.trackedPaths()
    const [before, now] = [this.folders, new Map<string, Folder>()]
    const { files, skipped, empty }: Listing = { files: [], skipped: [], empty: [] }
    // Each round goes as deep as it can without asking git what is ignored.
    for (let counted = ['']; counted.length > 0; ) {
      const untracked: string[] = []
      for (const path of counted) {
        if (path && !path.endsWith('/')) {
          files.push(path)
          continue
        }
        const folder = this.read(path, before.get(path))
        if (!folder || (folder.isRepository && !tracked.has(path))) {
          if (!path) throw new Error('the repository cannot be read')
          skipped.push(path)
          continue
        }
        now.set(path, folder)
        if (folder.children.length === 0) empty.push(path)
        for (const child of folder.children) (tracked.has(child) ? counted : untracked).push(child)
        if (now.size % FOLDERS_AT_ONCE === 0) await yieldToOthers()
      }
      const ignored = await ignoredAmong(this.root, untracked)
      counted = []
      for (const path of untracked) (ignored.has(path.replace(/\/$/, '')) ? skipped : counted).push(path)
    }
    this.folders = now
    return { files, skipped, empty }
  }
}
