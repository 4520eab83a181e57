import { createHighlighterCoreSync, type GrammarState, type ThemedToken } from 'shiki/core'
// oxlint-disable-next-line no-restricted-imports -- this is shiki's engine, not the app's
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript'
import type { ColouredLine, ColourRequest, LoadGrammar } from './messages'
import { THEME, toneOf } from './theme'

const HUGE_LINE = 2000

const shiki = createHighlighterCoreSync({
  themes: [THEME],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
})

/** For each fence, the grammar's state after the lines seen of each piece. */
const states = new Map<number, (GrammarState | undefined)[]>()

export async function colour(request: ColourRequest, loadGrammar: LoadGrammar): Promise<ColouredLine[]> {
  const tokens = await tokenize(request, loadGrammar).catch(() => [])
  const lines = request.code.slice(0, -1).split('\n')
  return lines.map((line, index) => ({ text: `${line}\n`, runs: runsOf(tokens[index] ?? []) }))
}

export function release(fence: number): void {
  states.delete(fence)
}

async function tokenize(
  { fence, language, piece, continues, code }: ColourRequest,
  loadGrammar: LoadGrammar,
): Promise<ThemedToken[][]> {
  if (!shiki.getLoadedLanguages().includes(language)) await shiki.loadLanguage(await loadGrammar(language))
  const after = states.get(fence) ?? []
  states.set(fence, after)
  const tokens = shiki.codeToTokensBase(code.slice(0, -1), {
    lang: language,
    theme: THEME.name,
    grammarState: after[continues ? piece : piece - 1],
    tokenizeMaxLineLength: HUGE_LINE,
  })
  after[piece] = shiki.getLastGrammarState(tokens)
  return tokens
}

/** Adjacent tokens of one tone are merged, and white space joins any run, so that a line needs few elements. */
function runsOf(tokens: ThemedToken[]): ColouredLine['runs'] {
  const runs: ColouredLine['runs'] = []
  let from = 0
  for (const { content, color } of tokens) {
    const tone = toneOf(color)
    if (content.trim() && tone !== runs.at(-1)?.tone) runs.push({ from: runs.length > 0 ? from : 0, tone })
    from += content.length
  }
  return runs.length > 0 ? runs : [{ from: 0, tone: '' }]
}
