import MarkdownIt, { type Env, type StateBlock } from 'markdown-it'
import cjkFriendly from 'markdown-it-cjk-friendly'
import { noteMark, referenceUnlessNote, startsNote } from './footnotes'
import { literalMarks } from './literal-marks'
import { mathsBlock, mathsSpan } from './maths'
import { tableKeepingBars } from './table-cells'

export type References = NonNullable<Env['references']>

const MAX_LEVEL = 32
const OVERLONG_HOST = /^[\w.-]{254}/
const LAZY_SCANS_PER_LINE = 64

export const parser = new MarkdownIt({ linkify: true, maxNesting: MAX_LEVEL + 4 }).use(cjkFriendly)

// Every destination is parsed, so that a refused one shows as its label. `destination.ts` does the refusing.
parser.validateLink = () => true
// An address is shown as it was written. Decoding it would also draw a host in Punycode as its look-alike.
parser.normalizeLinkText = (text) => text

parser.linkify
  .set({ fuzzyLink: false, fuzzyEmail: false })
  .add('ftp:', null)
  .add('//', null)
  .add('www.', {
    validate: (text, at, linkify) => {
      if (OVERLONG_HOST.test(text.slice(at))) return 0
      const link = linkify.matchAtStart(`http://www.${text.slice(at, at + 2048)}`)
      return link ? Math.max(0, link.lastIndex - 'http://www.'.length) : 0
    },
    normalize: (match) => {
      match.url = `http://${match.url}`
    },
  })

parser.core.ruler.disable('strip_references')
parser.block.ruler.before('table', 'note_indents', noteIndents)
parser.block.ruler.before('table', 'too_deep', tooDeep)
parser.block.ruler.after('fence', 'maths', mathsBlock, { alt: ['paragraph', 'reference', 'blockquote', 'list'] })
parser.inline.ruler.before('escape', 'maths', mathsSpan)
parser.inline.ruler.before('escape', 'note_mark', noteMark)
parser.inline.ruler.before('escape', 'literal_marks', literalMarks)
parser.block.ruler.at('table', tableKeepingBars, { alt: ['paragraph', 'reference'] })
parser.block.ruler.at('reference', referenceUnlessNote)
parser.block.ruler.before('reference', 'note', startsNote, { alt: ['paragraph', 'reference'] })
parser.block.ruler.before('table', 'too_lazy', tooLazy, { alt: ['blockquote'] })

/** Tokens omit indentation, which reopening an item or a fence needs. */
function noteIndents(state: StateBlock, line: number): boolean {
  const previous = state.tokens.at(-1)
  if (previous?.type === 'list_item_open') previous.meta = { width: state.blkIndent - state.listIndent }
  const indents = state.env.indents
  if (indents instanceof Map) indents.set(line, (state.sCount[line] ?? 0) - state.blkIndent)
  return false
}

/** Past its own nesting limit markdown-it drops text. Before that point, this keeps each line as a paragraph. */
function tooDeep(state: StateBlock, line: number): boolean {
  if (state.level < MAX_LEVEL) return false
  state.line = line + 1
  state.push('paragraph_open', 'p', 1).map = [line, state.line]
  const inline = state.push('inline', '', 0)
  inline.content = state.getLines(line, state.line, state.blkIndent, false).trim()
  inline.children = []
  state.push('paragraph_close', 'p', -1)
  return true
}

/**
 * Each quote scans every unmarked line up to the next blank one, which is quadratic when the two kinds alternate.
 * Once far more has been scanned than any ordinary text needs, an unmarked line ends its quote.
 */
function tooLazy(state: StateBlock, _line: number, _end: number, silent: boolean): boolean {
  if (!silent || state.parentType !== 'blockquote') return false
  const scans = Number(state.env.lazyScans ?? 0) + 1
  state.env.lazyScans = scans
  return scans > LAZY_SCANS_PER_LINE * state.bMarks.length
}
