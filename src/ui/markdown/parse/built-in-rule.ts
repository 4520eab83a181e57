import MarkdownIt, { type StateBlock } from 'markdown-it'

export type BlockRule = (state: StateBlock, start: number, end: number, silent: boolean) => boolean

/** markdown-it does not export its rules, so this takes one from a parser that has no other. */
export function builtInRule(name: 'table' | 'reference'): BlockRule {
  return new MarkdownIt('zero').enable(name).block.ruler.getRules('')[0] as BlockRule
}

export function lineAt(state: StateBlock, line: number): string {
  return state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line])
}
