import { type Block, join } from './blocks'
import { type Draft, type Parse, parseDrafts, spineOf } from './drafts'
import { leadOf } from './lead'
import type { References } from './parser'
import type { Sequence } from './sequence'

/** What the first `offset` characters of a text come to, whatever follows them. */
export interface Settled {
  offset: number
  blocks: Sequence<Block>
  references: References
  lead: string
  within: 'fence' | 'table' | undefined
  /** A link definition can claim any number of later lines, so a text that may hold one is read whole when it ends. */
  provisional: boolean
}

export const NOTHING_SETTLED: Settled = {
  offset: 0,
  blocks: [],
  references: {},
  lead: '',
  within: undefined,
  provisional: false,
}

export function settle(settled: Settled, text: string): Settled {
  // A final CR may be half of a CRLF.
  const fresh = text.slice(settled.offset, text.endsWith('\r') ? -1 : undefined)
  const end = lastLineStart(fresh)
  if (end === 0) return settled
  const parse = parseDrafts(settled.lead + fresh.slice(0, end))
  const mayHeadTable = parse.lines.at(-2)?.includes('|') && !within(parse) && /^[\s>|:-]*$/.test(fresh.slice(end))
  if (!mayHeadTable) return take(settled, parse, end)
  const before = lastLineStart(fresh.slice(0, end).replace(/\r?\n$|\r$/, ''))
  return before === 0 ? settled : take(settled, parseDrafts(settled.lead + fresh.slice(0, before)), before)
}

export function lastLineStart(text: string): number {
  return Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1
}

/** The first definition of a label holds. */
export function withReferences(known: References, found: References): References {
  return Object.keys(found).length > 0 ? { ...found, ...known } : known
}

function take(settled: Settled, parse: Parse, length: number): Settled {
  const spine = spineOf(parse.drafts)
  // An empty item has no width yet to reopen it with.
  if (spine.at(-1)?.kind === 'item') return settled
  return {
    offset: settled.offset + length,
    blocks: join(settled.blocks, parse.drafts),
    references: withReferences(settled.references, parse.references),
    lead: leadOf(spine, parse.lines),
    within: within(parse),
    provisional: settled.provisional || parse.drafts.some(mayDefine),
  }
}

function within({ drafts, lines }: Parse): Settled['within'] {
  const leaf = spineOf(drafts).at(-1)
  if (leaf?.end !== lines.length - 1) return undefined
  if (leaf.kind === 'table') return 'table'
  // An opener with a pipe in it could still turn out to head a table.
  const mayHead = leaf.kind === 'code' && !leaf.source && lines.at(-2)?.includes('|')
  return leaf.kind === 'code' && leaf.opener && !mayHead ? 'fence' : undefined
}

function mayDefine(draft: Draft): boolean {
  if ('children' in draft) return draft.children.some(mayDefine)
  return (
    draft.kind === 'definition' || (draft.kind === 'prose' && /^\[(?:\\[^]|[^\]\\])*(?:\]:|\\?$)/.test(draft.source))
  )
}
