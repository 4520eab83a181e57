import katex from 'katex'

/** Without `trust`, KaTeX makes no link, image or attribute from the text: https://katex.org/docs/security */
const SAFE = { trust: false, strict: 'ignore', maxSize: 20, maxExpand: 500 } as const

/** The formula's markup, or nothing if it cannot be typeset. */
export function typeset(tex: string, displayMode: boolean, output: 'htmlAndMathml' | 'mathml'): string | undefined {
  try {
    return katex.renderToString(tex, { ...SAFE, displayMode, output })
  } catch {
    return undefined
  }
}
