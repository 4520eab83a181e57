import { type ReactElement, use } from 'react'
import { boxed, type Drawing, grouped } from './grouped'
import { Inline, ReferencesContext } from './inline'
import type { Block } from './parse/blocks'
import { fingerprint } from './parse/inline-tokens'
import { allPieces } from './parse/pieces'

const PIECES: Drawing<string> = { item: (source, index) => <Inline key={index} source={source} />, chunk: boxed }

export function Prose({ block, dir }: { block: Block & { kind: 'prose' }; dir: 'auto' | undefined }): ReactElement {
  const { tag: Tag, text, growing } = block
  let pieces = allPieces(text)
  if (text.rough && !growing) {
    // Syntax may reach across a cut, and then the finished text is drawn in one piece.
    const sources = pieces.flat(2)
    const whole = sources.join('')
    const references = whole.includes(']') ? use(ReferencesContext) : undefined
    if (fingerprint(sources, references) !== fingerprint([whole], references)) pieces = [[[whole]]]
  }
  return <Tag dir={dir}>{grouped(pieces, PIECES)}</Tag>
}
