import { mathsAt } from './maths'
import { parser } from './parser'

const SYNTAX = /\\[^]|\$|`+|!?\[|\](?:\((?:\\[^]|[^()\\]|\([^()]*(?:\)|$))*\\?\)?|\[[^\][]*\]?)?/g
const HALF_WRITTEN = /(?:(?<![*_~])[*_~]+|&#?\w{0,31}|<(?:\/?[a-z][^\s<>]*|br \/?)?|[\uD800-\uDBFF])$/i
const LAST_WORD = /(?<!\S)\S+$/

/** Rewrites inline source that is still growing, so that it reads as it most likely will once it is complete. */
export function closeOpenSyntax(source: string): string {
  const { text, inCode } = closeSpans(source)
  if (inCode) return closeEmphasis(text)
  return closeEmphasis(dropHalfWritten(text).replace(LAST_WORD, unlink).trimEnd())
}

function dropHalfWritten(text: string): string {
  const at = HALF_WRITTEN.exec(text)?.index ?? text.length
  const kept = text.slice(0, at)
  const backslashes = /(?<!\\)\\+$/.exec(kept)?.[0].length ?? 0
  if (backslashes % 2 === 1) return at === text.length ? kept.slice(0, -1) : text.slice(0, at + 1)
  // What came before the dropped part may be an opener with nothing to enclose yet.
  return kept.replace(/(?<![*_~\\])[*_~]+$/, '')
}

/** An address at the very end may be incomplete. An escape inside it hides it from the autolinker. */
function unlink(word: string): string {
  return word.replace(/`[^]*`|\]\([^]*\)|<[^]*>|(https?|mailto):|(www)\./gi, (match, scheme, www) =>
    scheme || www ? `${match.slice(0, -1)}\\${match.slice(-1)}` : match,
  )
}

/** Closes an open code span, and reduces an unfinished link to its label and an unfinished image to nothing. */
function closeSpans(source: string): { text: string; inCode: boolean } {
  const open: { at: number; image: boolean }[] = []
  let text = source
  let inCode = false
  SYNTAX.lastIndex = 0
  for (let match = SYNTAX.exec(source); match; match = SYNTAX.exec(source)) {
    const [syntax] = match
    const end = SYNTAX.lastIndex
    const maths = mathsAt(source, match.index)
    if (maths) {
      SYNTAX.lastIndex = match.index + maths.source.length
      continue
    }
    if (syntax[0] === '`') {
      const closer = source.slice(end).search(new RegExp(`(?<!\`)${syntax}(?!\`)`))
      if (closer >= 0) {
        SYNTAX.lastIndex += closer + syntax.length
        continue
      }
      const code = source.slice(end).replace(/(?<!`)`+\s*$/, '')
      inCode = code.trim() !== ''
      text = source.slice(0, match.index) + (inCode ? syntax + code + syntax : '')
      break
    }
    if (syntax === '[' || syntax === '![') open.push({ at: match.index, image: syntax === '![' })
    if (syntax[0] !== ']') continue
    const opener = open.at(-1)
    const isIndex = opener && !opener.image && syntax[1] !== '(' && followsWord(source, opener.at)
    if (!opener || isIndex || end < source.length || isFinished(syntax)) open.pop()
    else {
      const label = source.slice(opener.at + 1, match.index)
      text = source.slice(0, opener.at) + (opener.image ? '' : label.replace(/\S+/g, unlink))
      open.pop()
    }
  }
  for (const { at, image } of open.toReversed()) {
    if (image) text = text.slice(0, at)
    else if (!followsWord(source, at)) text = text.slice(0, at) + text.slice(at + 1).replace(/\S+/g, unlink)
  }
  return { text, inCode }
}

function isFinished(ending: string): boolean {
  if (ending[1] === '[') return ending.endsWith(']')
  return ending[1] === '(' && ending.split('(').length === ending.split(')').length
}

/** `items[0]` is far likelier to be an index than a link. */
function followsWord(source: string, at: number): boolean {
  return /[a-z\d\]]/i.test(source.charAt(at - 1))
}

function closeEmphasis(text: string): string {
  if (!/[*_~]/.test(text)) return text
  const state = new parser.inline.State(text, parser, {}, [])
  parser.inline.tokenize(state)
  const [pairDelimiters] = parser.inline.ruler2.getRules('')
  pairDelimiters?.(state)
  const closers = state.delimiters
    .filter(({ open, end }) => open && end < 0)
    // A lone star inside a word is likelier to multiply than to emphasise.
    .filter(({ length, token }) => length !== 1 || !/[a-z\d)]$/i.test(state.tokens[token - 1]?.content ?? ''))
    .map(({ token }) => state.tokens[token]?.content)
  return text + closers.reverse().join('')
}
