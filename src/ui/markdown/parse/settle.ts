import { type Block, join } from './blocks'
import { type Draft, lastDescendants, type Parse, parseDrafts } from './drafts'
import { leadOf } from './lead'
import type { References } from './parser'
import type { Sequence } from './sequence'

/** The blocks of a text's first `offset` characters. No later text can change them. */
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

/** The first definition of a label wins. */
export function withReferences(known: References, found: References): References {
  return Object.keys(found).length > 0 ? { ...found, ...known } : known
}

function take(settled: Settled, parse: Parse, length: number): Settled {
  const spine = lastDescendants(parse.drafts)
  // An empty item's content indent is not known yet, so the item cannot be reopened.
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
  const leaf = lastDescendants(drafts).at(-1)
  if (leaf?.end !== lines.length - 1) return undefined
  if (leaf.kind === 'table') return 'table'
  // An opening line with a pipe in it could still turn out to be a table's header.
  const mayHead = leaf.kind === 'code' && !leaf.source && lines.at(-2)?.includes('|')
  return leaf.kind === 'code' && leaf.opener && !mayHead ? 'fence' : undefined
}

function mayDefine(draft: Draft): boolean {
  if ('children' in draft) return draft.children.some(mayDefine)
  return (
    draft.kind === 'definition' || (draft.kind === 'prose' && /^\[(?:\\[^]|[^\]\\])*(?:\]:|\\?$)/.test(draft.source))
  )
}
