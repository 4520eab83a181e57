import type { StateInline } from 'markdown-it'

/** How far to look for the ends of a word. A bound keeps the work linear in a text with no spaces. */
const REACH = 128

/**
 * A drive or a `%VARIABLE%`, or a single backslash where nothing needs escaping: before a letter or a name like `.env`.
 * A path with doubled backslashes has none of these. `www\.` is how a half-written address is kept from being a link.
 */
const WINDOWS_PATH = /(?:(?<![a-z\d])[a-z]:|%\w+%)\\(?!\\)|(?<!\\)\\[\p{L}\p{N}]|(?<!\\|www)\\\.\p{L}/iu
/** The text before a backslash, if it ends in a folder whose name has spaces, as `C:\My Documents` and `C:\New folder` do. */
const SPACED_FOLDER = /(?:\b[A-Za-z]:|%\w+%)\\(?!\\)\S*(?:(?<![.,;:]) [A-Z\d(-]\S*)*(?<![.,;:]) \S+$/
/** `__init__` or `__FILE__`. Models write bold with stars, so one word in one case between underscores is a name. */
const SPECIAL_NAME = /^__(?:[a-z][a-z\d]*(?:_[a-z\d]+)*|[A-Z][A-Z\d]*(?:_[A-Z\d]+)*)__(?!\w)/

function wordAt({ src, pos }: StateInline): string {
  const start = src
    .slice(Math.max(0, pos - REACH), pos)
    .split(/\s/)
    .at(-1)
  return `${start}${src.slice(pos, pos + REACH).split(/\s/, 1)[0]}`
}

/** How many characters at the parser's position belong to a path or to code, though CommonMark reads them as syntax. */
function literalLength(state: StateInline): number {
  const { src, pos } = state
  const mark = src.charAt(pos)
  if (!'\\_*['.includes(mark)) return 0
  if (mark === '\\')
    return Number(WINDOWS_PATH.test(wordAt(state)) || SPACED_FOLDER.test(src.slice(Math.max(0, pos - REACH), pos)))
  const before = src.slice(Math.max(0, pos - 2), pos)
  const rest = src.slice(pos, Math.min(state.posMax, pos + REACH))
  // `handlers[0](event)`
  if (mark === '[') return Number(/[a-z\d]$/i.test(before) && /^\[[^\]\n]*\]\((?!https?:|mailto:)/i.test(rest))
  const run = /^(.)\1*/.exec(rest)?.[0].length ?? 0
  const after = rest.slice(run)
  if (mark === '*') {
    const isGlob = /[/\\]$/.test(before) && /^(?:[/\\]|\.[\w{*])/.test(after)
    const isProduct =
      run === 1 ? /[a-z\d)]$/i.test(before) && /^[a-z\d(]/i.test(after) : /\d$/.test(before) && /^\d/.test(after)
    return isGlob || isProduct ? run : 0
  }
  const isInPath = (/(?:[/\\]|\w\.)$/.test(before) && /^\w/.test(after)) || /^(?:[/\\]|\.[a-z])/.test(after)
  return SPECIAL_NAME.exec(rest)?.[0].length ?? (isInPath ? run : 0)
}

/** Agents write `C:\app\.env`, `pkg/__init__.py` and `2*3*4` with no backticks. These are shown as they were written. */
export function literalMarks(state: StateInline, silent: boolean): boolean {
  const length = literalLength(state)
  if (!silent) state.pending += state.src.slice(state.pos, state.pos + length)
  state.pos += length
  return length > 0
}
