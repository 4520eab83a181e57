import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash'

/** One simple command. A word whose value is known only when the command runs is undefined. */
export type Words = readonly (string | undefined)[]

export type Script = {
  /** Every command in it, also those inside substitutions and control structures. */
  commands: Words[]
  /** It is only a list or pipeline of commands whose words are all known, with no file redirection or variable prefix. */
  isPlain: boolean
}

const SHELL = /^(\/usr(\/local)?)?(\/bin\/)?(ba|da|z)?sh$/
const PLAIN_NODES = new Set([
  'Script',
  'Statement',
  'AndOr',
  'Pipeline',
  'Command',
  'Word',
  'Redirect',
  'FileDescriptor',
])
const FIXED_PARTS = new Set(['Word', 'Literal', 'Glob', 'SingleQuoted', 'DoubleQuoted'])
/** Shells disagree about these characters, and a person cannot see them. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}]/u

const BETWEEN_WORDS = /[ \t\n;&|]|\\\n|#.*/g

function isFixed(node: SyntaxNode): boolean {
  let isKnown = FIXED_PARTS.has(node.type)
  forEachChild(node, (child) => {
    isKnown &&= isFixed(child)
  })
  return isKnown
}

function wordsOf({ name, args }: Command): Words {
  const isProgramKnown = name && isFixed(name) && !name.parts?.some(({ type }) => type === 'Glob')
  const rest = args.map((word) => (word.type === 'Word' && isFixed(word) ? word.value : undefined))
  return [isProgramKnown ? name.value : undefined, ...rest]
}

/** `2>&1` and `>/dev/null` touch no file. */
function isHarmless(redirection: Redirection): boolean {
  if (redirection.type !== 'Redirect') return false
  const target = redirection.target?.text ?? ''
  return target === '/dev/null' || (redirection.operator === '>&' && /^[12]$/.test(target))
}

/** The script in `bash -lc SCRIPT`, which is how Codex and others send every command. */
function scriptIn([program = '', flag = '', script, ...rest]: Words): string | undefined {
  return SHELL.test(program) && /^-l?c$/.test(flag) && rest.length === 0 ? script : undefined
}

function addCommand(script: Script, words: Words): void {
  const inner = scriptIn(words)
  if (inner !== undefined) return addSource(script, inner)
  script.commands.push(words)
  script.isPlain &&= !words.includes(undefined)
}

function addSource(script: Script, source: string): void {
  let [unread, readUpTo] = ['', 0]
  // `$[…]` is Bash's old arithmetic, which the parser takes for plain text. Inside single quotes it is plain text.
  const countArithmetic = (text: string): number => text.split('$[').length - 1
  let unquotedArithmetic = countArithmetic(source)
  function visit(node: SyntaxNode): void {
    if (node.type === 'SingleQuoted') unquotedArithmetic -= countArithmetic(node.value)
    if ((node.type === 'Word' || node.type === 'Redirect') && node.pos >= readUpTo)
      [unread, readUpTo] = [`${unread}${source.slice(readUpTo, node.pos)} `, node.end]
    script.isPlain &&= PLAIN_NODES.has(node.type) || FIXED_PARTS.has(node.type)
    // What follows a syntax error could be any command.
    if (node.type === 'Script' && node.errors?.length) addCommand(script, [undefined])
    if (node.type === 'Command') {
      script.isPlain &&= node.name !== undefined && node.redirects.every(isHarmless)
      if (node.name) addCommand(script, wordsOf(node))
    }
    forEachChild(node, visit)
  }
  script.isPlain &&= !UNSEEN.test(source)
  visit(parse(source))
  // The parser is tolerant, and gives no error for some malformed text, such as `a (b` and `a $[b`.
  const skipped = (unread + source.slice(readUpTo)).replace(BETWEEN_WORDS, '')
  if (script.isPlain && (skipped !== '' || unquotedArithmetic > 0)) addCommand(script, [undefined])
}

/** Takes a command line, or the words of a command that runs without a shell. */
export function parseScript(command: string | readonly string[]): Script {
  const script: Script = { commands: [], isPlain: true }
  try {
    if (typeof command === 'string') addSource(script, command)
    else addCommand(script, command)
  } catch {
    // Nesting can overflow the stack.
    addCommand(script, [undefined])
  }
  return { ...script, isPlain: script.isPlain && script.commands.length > 0 }
}
