import { inlineTokens } from './parse/inline-tokens'
import { createReader } from './parse/reader'

const SAMPLE = 'A *b* `c` [d](https://e.example) www.f.example'

/** The first answer would otherwise wait for the parser's patterns to compile, and reflow when the font for code arrives. */
export function warmUpMarkdown(): void {
  createReader()(`# A\n\n- b\n\n| c |\n|-|\n\n\`\`\`\nd\n\`\`\`\n\n${SAMPLE}`, true)
  inlineTokens(SAMPLE, undefined)
  document.fonts.load('1em "JetBrains Mono Variable"').catch(() => {})
}
