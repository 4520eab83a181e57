import { parseJson } from './limits'
import type { Call } from './model'
import { withoutEscapes } from './terminal-escapes'

function valuesOf(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(valuesOf) : [String(value)]
}

/** The values alone, as a person reads them: without JSON's quotes and escapes. */
export function argumentText({ args }: Call): string {
  try {
    return valuesOf(parseJson(args)).join('\n')
  } catch {
    return args
  }
}

/** The page draws JSON as a tree, with its strings decoded. */
function decoded(text: string): string {
  if (!/^\s*[{["]/.test(text) || !text.includes('\\')) return text
  try {
    parseJson(text)
    return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, (literal) => `"${decoded(JSON.parse(literal) as string)}"`)
  } catch {
    return text
  }
}

/** A sub-agent's last text repeats its call's result, so it counts only as the sub-agent's text. */
export function outputText({ result, output, children }: Call): string {
  return children.length > 0 && result?.outcome === 'ok' ? '' : withoutEscapes(decoded(result?.output ?? output))
}
