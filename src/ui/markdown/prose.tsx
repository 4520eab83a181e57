import { createContext, type ReactElement, useContext } from 'react'
import type { Direction } from './direction'
import { boxed, type Drawing, grouped } from './grouped'
import { Inline, ReferencesContext } from './inline'
import type { Block } from './parse/blocks'
import { fingerprint } from './parse/inline-tokens'
import { type References } from './parse/parser'
import { allPieces } from './parse/pieces'

/** A context that never changes, for the text that a new link definition cannot affect. */
const NoReferences = createContext<References>({})

const PIECES: Drawing<string> = { item: (source, index) => <Inline key={index} source={source} />, chunk: boxed }

export function Prose({ block, dir }: { block: Block & { kind: 'prose' }; dir: Direction | undefined }): ReactElement {
  const { tag: Tag, text, growing } = block
  let pieces = allPieces(text)
  const mayUseReferences = text.rough && !growing && pieces.flat(2).some((source) => source.includes(']'))
  const references = useContext(mayUseReferences ? ReferencesContext : NoReferences)
  if (text.rough && !growing) {
    // Syntax may reach across a cut, and then the finished text is drawn in one piece.
    const sources = pieces.flat(2)
    const whole = sources.join('')
    if (fingerprint(sources, references) !== fingerprint([whole], references)) pieces = [[[whole]]]
  }
  return <Tag dir={dir}>{grouped(pieces, PIECES)}</Tag>
}
