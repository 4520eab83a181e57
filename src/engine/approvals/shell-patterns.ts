import { parse, type Word } from 'unbash'
import { parseScript, type Words } from './shell-commands'
import { matchesWildcard, type Wildcard } from './wildcards'

/** Whether a deny or ask rule matches. `maybe` means that the call does not show enough to tell. */
export type Match = 'yes' | 'maybe' | 'no'

/** Words are joined with this, so that `"a b"` is not taken for two words. */
const GAP = '\0'
/** These programs run their arguments as a command. */
const WRAPPERS = /^(sudo|doas|env|command|builtin|exec|nice|nohup|setsid|stdbuf|time|timeout|xargs|watch|find|busybox)$/
/** These run a text as a script, and that text can come from a pipe or a file. */
const INTERPRETERS = /^(eval|source|\.|(ba|da|z|k|fi)?sh)$/
/** A wrapper's own options are not parsed, so its command is looked for at each of its first words. */
const MOST_WRAPPER_WORDS = 32

/** Throws unless the pattern is one plain command. An unquoted `*` is the wildcard. */
export function parseShellPattern(pattern: string): Wildcard {
  const { commands, isPlain } = parseScript(pattern)
  const [only, ...others] = parse(pattern).commands
  const command = only?.command
  const isOne = others.length === 0 && command?.type === 'Command' && command.redirects.length === 0
  if (
    !isOne ||
    !command.name ||
    (!isPlain && commands.flat().slice(1).includes(undefined)) ||
    command.prefix.length > 0
  )
    throw new Error('it must be one command, with no ; | & $ or redirection. Write a rule for each command')
  const pieces = ['']
  for (const [index, word] of ([command.name, ...command.args] as Word[]).entries()) {
    pieces.push(pieces.pop() + (index > 0 ? GAP : ''))
    for (const part of word.parts ?? [word]) {
      if (part.type === 'Glob' && part.kind === 'star') pieces.push('')
      else if (part.type === 'DoubleQuoted')
        pieces.push(pieces.pop() + part.parts.map((it) => ('value' in it ? it.value : '')).join(''))
      else pieces.push(pieces.pop() + ('value' in part ? part.value : ''))
    }
  }
  return pieces
}

/** A pattern that ends in ` *` also matches the command with no more words. */
export function matchesCommand(pattern: Wildcard, words: Words): boolean {
  const text = words.join(GAP)
  const endsOpen = pattern.at(-1) === '' && pattern.at(-2)?.endsWith(GAP)
  return matchesWildcard(pattern, endsOpen ? text + GAP : text)
}

const withoutFolder = ([program, ...rest]: Words): Words => [program?.replace(/^.*\//, ''), ...rest]

function matchWords(pattern: Wildcard, words: Words): Match {
  const unknown = words.indexOf(undefined)
  if (unknown === 0) return 'maybe'
  if (
    matchesCommand(
      pattern,
      words.map((word) => word ?? '$'),
    )
  )
    return 'yes'
  if (unknown < 0) return 'no'
  const [known, start = ''] = [words.slice(0, unknown).join(GAP) + GAP, pattern[0]]
  return start.startsWith(known) || (pattern.length > 1 && known.startsWith(start)) ? 'maybe' : 'no'
}

/** For deny and ask rules, which also see through `/bin/rm`, `sudo rm` and `xargs rm`. */
export function matchHidden(pattern: Wildcard, words: Words): Match {
  const [program = ''] = withoutFolder(words)
  const starts = WRAPPERS.test(program) ? Math.min(words.length, MOST_WRAPPER_WORDS) : 1
  const forms = Array.from({ length: starts }, (_, at) => words.slice(at)).flatMap((it) => [it, withoutFolder(it)])
  const matches = forms.map((form) => matchWords(pattern, form))
  if (matches.includes('yes')) return 'yes'
  const runsText = forms.some(([name = ''], at) => INTERPRETERS.test(name) && (at < 2 || name.length > 1))
  return matches.includes('maybe') || runsText ? 'maybe' : 'no'
}

/** The pattern that matches this command and no other. */
export function patternFor(words: Words): string {
  const quote = (word = ''): string =>
    /^[\w@%+=:,./~*?-]+$/.test(word) ? word.replaceAll('*', '\\*') : `'${word.replaceAll("'", "'\\''")}'`
  return words.map(quote).join(' ')
}
