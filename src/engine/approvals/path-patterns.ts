import { escapeWildcards, matchesWildcard, parseWildcard } from './wildcards'

/** The machine's files, as the host sees them. Every path is absolute and uses slashes. */
export type Disk = {
  home: string
  /** Follows symbolic links and `..` as the system would, also where the path's end does not exist yet. */
  realPath(path: string): string
  isFolder(path: string): boolean
  /** Upshot's own files and folders, given the real path of a conversation's folder. */
  ownPaths(folder: string): readonly string[]
}

/** Where a call works. `disk` is absent where the host cannot see the conversation's folder. */
export type Place = { folder?: string; disk?: Disk }

const isAbsolute = (path: string): boolean => /^(\/|[a-z]:\/)/i.test(path)

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`)
}

function normalise(path: string): string {
  const [root = '', ...names] = path.split('/')
  const kept: string[] = []
  for (const name of names) {
    if (name === '..') kept.pop()
    else if (name !== '' && name !== '.') kept.push(name)
  }
  return `${root}/${kept.join('/')}`
}

function absolute(given: string, { folder = '/', disk }: Place): string {
  const withSlashes = (path: string): string => (/^[a-z]:/i.test(folder) ? path.replaceAll('\\', '/') : path)
  const path = withSlashes(given)
    .replace(/^file:\/\//, '')
    .replace(/^~(?=$|\/)/, () => disk?.home ?? '/~')
  return isAbsolute(path) ? path : `${withSlashes(folder)}/${path}`
}

/** The files that a path can mean. Some agents remove `..` before the system follows links, and some do not. */
export function realPathsOf(path: string, place: Place & { disk: Disk }): string[] {
  const whole = absolute(path, place)
  return [...new Set([whole, normalise(whole)].map((it) => place.disk.realPath(it)))]
}

/** Every name that a path has: as it was written, and with its links followed. */
export function namesOf(path: string, place: Place): string[] {
  const { disk } = place
  return [normalise(absolute(path, place)), ...(disk ? realPathsOf(path, { ...place, disk }) : [])]
}

/** `*` stays inside one name, and `**` is any number of folders. A pattern that matches a folder covers all that is in it. */
function matchesPath(pattern: string, path: string): boolean {
  const names = path.split('/')
  let reached = [0]
  for (const part of pattern.replace(/\/$/, '').split('/')) {
    const [first = names.length + 1] = reached
    const wildcard = parseWildcard(part)
    reached =
      part === '**'
        ? Array.from({ length: names.length + 1 - first }, (_, at) => first + at)
        : reached.flatMap((at) => (at < names.length && matchesWildcard(wildcard, names[at] ?? '') ? at + 1 : []))
  }
  return reached.length > 0
}

/** Puts the folder or the home folder in front of a pattern, with their own stars escaped. */
function anchored(pattern: string, folder: string, home: string): string {
  const base = /^~(\/|$)/.test(pattern) ? home : isAbsolute(pattern) ? undefined : folder
  return normalise(base === undefined ? pattern : `${escapeWildcards(base)}/${pattern.replace(/^~(?=\/|$)/, '')}`)
}

/** For allow rules. No link in the pattern is followed, since the agent could have made that link. */
export function allowsPath(pattern: string, realPath: string, { folder, disk }: Required<Place>): boolean {
  return matchesPath(anchored(pattern, disk.realPath(absolute(folder, { folder })), disk.realPath(disk.home)), realPath)
}

/** For deny and ask rules. A pattern that starts with `**` matches anywhere, and case is ignored, as macOS and Windows do. */
export function guardsPath(pattern: string, path: string, place: Place): boolean {
  const { disk } = place
  const whole = pattern.startsWith('**') ? pattern : anchored(pattern, absolute('.', place), disk?.home ?? '/~')
  const [, fixed = '', rest = ''] = /^((?:\/[^/*\\]+(?=\/|$))*)(.*)$/s.exec(whole) ?? []
  const patterns = disk && fixed ? [whole, escapeWildcards(disk.realPath(fixed)) + rest] : [whole]
  const folded = (text: string): string => text.normalize().toLowerCase()
  return namesOf(path, place).some((name) => patterns.some((it) => matchesPath(folded(it), folded(name))))
}
