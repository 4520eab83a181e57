import { readdir, realpath, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { isAbsolute, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isInside } from '../../engine/approvals/path-patterns'
import { fromRaw, git, rawFields, withSlashes } from './git'

const MOST_FOLDERS = 50
const MOST_WALKED = 20_000

export const atHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir)

/** A relative path means nothing without a `base`, since the launcher's own folder need not be the agent's. */
function absolute(path: string, base?: string): string | undefined {
  return base !== undefined || isAbsolute(atHome(path)) ? resolve(base ?? '', atHome(path)) : undefined
}

async function realPathOf(path: string | undefined, kind: 'isFile' | 'isDirectory'): Promise<string | undefined> {
  try {
    return path && (await stat(path))[kind]() ? withSlashes(await realpath(path)) : undefined
  } catch {
    return undefined
  }
}

export function findFolder(path: string, base?: string): Promise<string | undefined> {
  return realPathOf(absolute(path, base), 'isDirectory')
}

/** Hidden folders are offered only once their dot has been typed. */
export async function completeFolder(typed: string, base?: string): Promise<string[]> {
  const [, above = '', start = ''] = /^(.*[\\/])?(.*)$/s.exec(typed === '~' ? '~/' : typed) ?? []
  const parent = absolute(above, above ? base : (base ?? homedir()))
  if (!parent) return []
  const entries = await readdir(parent, { withFileTypes: true }).catch(() => [])
  const folders: string[] = []
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name))) {
    const { name } = entry
    if (!name.toLowerCase().startsWith(start.toLowerCase()) || (name.startsWith('.') && !start)) continue
    if (entry.isDirectory() || (entry.isSymbolicLink() && (await findFolder(name, parent))))
      folders.push(withSlashes(join(parent, name)))
    if (folders.length === MOST_FOLDERS) break
  }
  return folders
}

/** Outside a repository nothing says what to ignore, so this skips hidden folders and `node_modules`. */
async function walk(root: string): Promise<string[]> {
  const [files, folders]: [string[], string[]] = [[], ['']]
  for (const folder of folders) {
    if (files.length + folders.length > MOST_WALKED) break
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory()) files.push(folder + entry.name)
      else if (!/^(\.|node_modules$)/.test(entry.name)) folders.push(`${folder}${entry.name}/`)
    }
  }
  return files
}

export async function listFiles(folder: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']
  const listed = await git(args, { cwd: folder }).then(rawFields, () => [])
  return listed.length > 0 ? [...new Set(listed)].filter((path) => !path.endsWith('/')).map(fromRaw) : walk(folder)
}

export async function linkTo(folder: string, path: string): Promise<string | undefined> {
  const [base, file] = await Promise.all([findFolder(folder), realPathOf(resolve(folder, path), 'isFile')])
  return base && file && isInside(base, file) ? pathToFileURL(resolve(folder, path)).href : undefined
}
