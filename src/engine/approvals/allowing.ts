import type { Action } from '../../transcript/action'
import { allowsPath, isInside, type Place, realPathsOf } from './path-patterns'
import { isAbout, type Rule } from './rule'
import { parseScript, type Words } from './shell-commands'
import { matchesCommand, parseShellPattern, patternFor } from './shell-patterns'
import { matchesUrl, patternForUrl } from './url-patterns'
import { escapeWildcards } from './wildcards'

/** One command, file or address of a call. A call is allowed only if each of its parts is. */
type Part = {
  isCoveredBy(pattern: string | undefined): boolean
  /** The rule that covers this part alone. One that is `forGood` must not depend on the conversation's folder. */
  narrowest(forGood: boolean): string
}

/** Arguments that change what a command does, as a variable prefix would. */
const SHELL_SETTINGS = ['env', 'environment', 'stdin', 'shell']
const IN_GIT = /(^|\/)\.git(\/|$)/i

function seen({ folder, disk }: Place): Required<Place> | undefined {
  return folder !== undefined && disk ? { folder, disk } : undefined
}

function isOwn(realPath: string, place: Required<Place>, isRecursive = false): boolean {
  const [path, [folder = '']] = [realPath.toLowerCase(), realPathsOf('.', place)]
  const own = place.disk.ownPaths(folder).map((it) => it.toLowerCase())
  return own.some((it) => isInside(it, path) || (isRecursive && isInside(path, it)))
}

function namesOwnPath(words: Words, place: Required<Place>): boolean {
  const paths = words.flatMap((word = '') => [word, word.replace(/^[^=]*=/, '')]).filter((it) => /[/~.]/.test(it))
  return paths.some((path) => realPathsOf(path, place).some((real) => isOwn(real, place)))
}

function shellParts({ command, paths, args }: Action, given: Place): Part[] | undefined {
  const script = command === undefined ? undefined : parseScript(command)
  if (!script?.isPlain || SHELL_SETTINGS.some((key) => Object.keys(args[key] ?? {}).length > 0)) return undefined
  const place = seen(given)
  const staysInFolder = (path: string): boolean =>
    place
      ? realPathsOf(path, place).every((real) => allowsPath('.', real, place))
      : path === '.' || path === given.folder
  if (!paths.every(staysInFolder) || (place && namesOwnPath(script.commands.flat(), place))) return undefined
  return script.commands.map((words) => ({
    isCoveredBy: (pattern) => pattern === undefined || matchesCommand(parseShellPattern(pattern), words),
    narrowest: () => `shell(${patternFor(words)})`,
  }))
}

function pathParts({ family, paths, isRecursive }: Action, given: Place): Part[] | undefined {
  const place = seen(given)
  if (!place) return undefined
  const [folder = ''] = realPathsOf('.', place)
  const reals = paths.flatMap((path) => realPathsOf(path, place))
  const editsGit = family === 'edit' && [...paths, ...reals].some((path) => IN_GIT.test(path))
  if (editsGit || reals.some((real) => isOwn(real, place, isRecursive))) return undefined
  return reals.map((real) => ({
    isCoveredBy: (pattern = '.') => allowsPath(pattern, real, place),
    narrowest(forGood) {
      const path = !forGood && isInside(folder, real) ? real.slice(folder.length).replace(/^\//, '') || '.' : real
      return `${family}(${escapeWildcards(path).replace(/^~/, './~')})`
    },
  }))
}

/** Undefined for a call that no rule may allow. */
function partsOf(action: Action, place: Place): Part[] | undefined {
  const { family, tool, urls } = action
  if (action.isPartial || !tool) return undefined
  if (family === 'shell') return shellParts(action, place)
  if (family === 'read' || family === 'edit') return pathParts(action, place)
  if (!family || urls.length === 0)
    return [{ isCoveredBy: (pattern) => pattern === undefined, narrowest: () => escapeWildcards(tool) }]
  return urls.map((url) => ({
    isCoveredBy: (pattern = '*') => matchesUrl(pattern, url) === true,
    narrowest: () => `fetch(${patternForUrl(url)})`,
  }))
}

/** The rules that together allow the call, or undefined if they leave a part of it uncovered. */
export function allowedBy(rules: readonly Rule[], action: Action, place: Place): Rule[] | undefined {
  const about = rules.filter((rule) => isAbout(rule, action))
  const parts = about.length > 0 ? partsOf(action, place) : undefined
  const used = parts?.map((part) => about.find(({ pattern }) => part.isCoveredBy(pattern)))
  return used?.length && used.every((rule) => rule !== undefined) ? [...new Set(used)] : undefined
}

/** The narrowest rules for the parts of a call that `rules` do not cover yet. */
export function narrowestRules(rules: readonly Rule[], action: Action, place: Place, forGood: boolean): string[] {
  const about = rules.filter((rule) => isAbout(rule, action))
  const open = partsOf(action, place)?.filter((part) => !about.some(({ pattern }) => part.isCoveredBy(pattern)))
  return [...new Set(open?.map((part) => part.narrowest(forGood)))]
}
