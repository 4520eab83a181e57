import type { Action } from '../../transcript/action'
import { guardsPath, type Place } from './path-patterns'
import { isAbout, type Rule } from './rule'
import { parseScript } from './shell-commands'
import { type Match, matchHidden, parseShellPattern } from './shell-patterns'
import { matchesUrl } from './url-patterns'

/** One match for each command, file or address that the call shows. */
function matchesOf(pattern: string, { family, command, paths, urls, isRecursive }: Action, place: Place): Match[] {
  if (family === 'shell') {
    const wildcard = parseShellPattern(pattern)
    return command === undefined ? [] : ['no', ...parseScript(command).commands.map((it) => matchHidden(wildcard, it))]
  }
  if (family === 'fetch') {
    const matches = urls.map((url) => matchesUrl(pattern, url))
    return matches.map((isMatch) => (isMatch === undefined ? 'maybe' : isMatch ? 'yes' : 'no'))
  }
  // A link that cannot be seen may lead to a guarded file, and a folder may hold one.
  return paths.map((path) => (guardsPath(pattern, path, place) ? 'yes' : !place.disk || isRecursive ? 'maybe' : 'no'))
}

/** Whether a deny or ask rule matches any part of a call. */
export function matchGuard(rule: Rule, action: Action, place: Place): Match {
  if (!isAbout(rule, action)) return 'no'
  if (rule.pattern === undefined) return 'yes'
  const matches = matchesOf(rule.pattern, action, place)
  if (matches.includes('yes')) return 'yes'
  return matches.includes('maybe') || matches.length === 0 || action.isPartial ? 'maybe' : 'no'
}
