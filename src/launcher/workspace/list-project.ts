import type { Dirent } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { git, rawFields, rawPath } from './git'

/** Raw paths. One that ends in a slash is a folder, and stands for all that it holds. */
export type Listing = { files: string[]; skipped: string[]; empty: string[] }

/** The leading `./` keeps a name that starts with a colon from being read as a pattern. */
async function ignoredAmong(root: string, paths: readonly string[]): Promise<Set<string>> {
  const input = paths.map((path) => `./${path.replace(/\/$/, '')}\0`).join('')
  const options = { cwd: root, input, env: { GIT_FLUSH: '0' }, mayFindNothing: true }
  const output = await git(['check-ignore', '--no-index', '-z', '--stdin'], options)
  return new Set(rawFields(output).map((path) => path.slice('./'.length)))
}

/** Nothing for a repository of its own, and for a folder that cannot be read. */
async function childrenOf(root: string, folder: string): Promise<string[] | undefined> {
  const options = { encoding: 'latin1', withFileTypes: true } as const
  const entries: Dirent[] | undefined = await readdir(rawPath(root, folder), options).catch(() => undefined)
  if (!entries || entries.some(({ name }) => name === '.git')) return undefined
  return entries
    .filter((entry) => entry.isFile() || entry.isSymbolicLink() || entry.isDirectory())
    .map((entry) => `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`)
}

/**
 * Lists the files that the project's git would count, and what it would skip. `git ls-files` needs a walk of the whole
 * tree for each of the two. So it is asked once for all that is untracked, which is little, and that is then sorted.
 */
export async function listProject(root: string): Promise<Listing> {
  // `--killed` adds a folder that has taken the place of a tracked file.
  const args = ['ls-files', '-z', '-t', '--cached', '--others', '--killed', '--directory']
  const { files, skipped, empty }: Listing = { files: [], skipped: [], empty: [] }
  const untracked = new Set<string>()
  for (const line of rawFields(await git(args, { cwd: root }))) {
    const path = line.slice('? '.length)
    if (line[0] === '?' || line[0] === 'K') untracked.add(path)
    else files.push(path)
  }
  for (let level = [...untracked]; level.length > 0; ) {
    const ignored = await ignoredAmong(root, level)
    const below: string[][] = []
    for (const path of level) {
      if (ignored.has(path.replace(/\/$/, ''))) skipped.push(path)
      else if (!path.endsWith('/')) files.push(path)
      else {
        const children = await childrenOf(root, path)
        if (children) below.push(children)
        else skipped.push(path)
        if (children?.length === 0) empty.push(path)
      }
    }
    level = below.flat()
  }
  return { files, skipped, empty }
}
