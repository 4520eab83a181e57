import { readlinkSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join, parse, resolve, sep } from 'node:path'
import { type Disk, isInside } from '../engine/approvals/path-patterns'
import { usualConfigPath } from './config/load-config'

/** Linux gives up after this many links, too. */
const MOST_LINKS = 40

const withSlashes = (path: string): string => path.replaceAll(sep, '/')

function linkAt(path: string): string | undefined {
  try {
    return readlinkSync(path)
  } catch {
    return undefined
  }
}

/** `fs.realpath` fails on a file that is yet to be written, and on a link to such a file. */
function realPath(path: string): string {
  const namesIn = (text: string): string[] =>
    withSlashes(text.slice(parse(text).root.length))
      .split('/')
      .reverse()
  const ahead = namesIn(path)
  let [real, links] = [parse(path).root, 0]
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    const next = join(real, name)
    const target = links < MOST_LINKS ? linkAt(next) : undefined
    if (target === undefined) real = next
    else {
      links++
      ahead.push(...namesIn(target))
      if (isAbsolute(target)) real = parse(target).root
    }
  }
  return withSlashes(real)
}

function isFolder(path: string): boolean {
  try {
    return isAbsolute(path) && statSync(path).isDirectory()
  } catch {
    return false
  }
}

/** The folder of a configuration file holds its hooks, so it counts as Upshot's own unless the project is in it. */
export function createDisk(dataDir: string, configPaths: readonly string[]): Disk {
  const real = (path: string): string => realPath(resolve(path))
  const always = [dataDir, dirname(usualConfigPath()), ...configPaths].map(real)
  const folders = configPaths.map((path) => real(dirname(path)))
  return {
    home: withSlashes(homedir()),
    realPath,
    isFolder,
    ownPaths: (project) => [...always, ...folders.filter((folder) => !isInside(folder, project))],
  }
}
