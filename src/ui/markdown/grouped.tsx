import { memo, type ReactNode } from 'react'
import { CHUNK, PAGE, type Sequence } from './parse/sequence'

/** How to draw a sequence. It must be a constant, or every chunk renders again. Each function keys its result by `index`. */
export interface Drawing<T> {
  item: (item: T, index: number) => ReactNode
  chunk: (items: ReactNode[], index: number) => ReactNode
  page?: (chunks: ReactNode[]) => ReactNode
}

interface Props<T, Content> {
  content: Content
  index: number
  drawing: Drawing<T>
}

/** React skips each unchanged page and chunk whole. The first chunk, which is usually all there is, needs no component. */
export function grouped<T>(sequence: Sequence<T>, drawing: Drawing<T>): ReactNode {
  const first = sequence[0]?.[0]
  if (!first) return null
  const pages = sequence[0]?.length === 1 ? [] : sequence
  return [
    drawChunk({ content: first, index: 0, drawing }),
    ...pages.map((page, index) => <Page key={`page ${index}`} content={page} index={index} drawing={drawing} />),
  ]
}

function drawChunk<T>({ content, index, drawing }: Props<T, readonly T[]>): ReactNode {
  const items = content.map((item, at) => drawing.item(item, index * CHUNK + at))
  return drawing.chunk(items, index)
}

function drawPage<T>({ content, index, drawing }: Props<T, Sequence<T>[number]>): ReactNode {
  const chunks = content.map((chunk, at) => {
    const place = index * PAGE + at
    return place > 0 && <Chunk key={place} content={chunk} index={place} drawing={drawing} />
  })
  return drawing.page?.(chunks) ?? chunks
}

// `memo` forgets type parameters.
const Chunk = memo(drawChunk) as typeof drawChunk
const Page = memo(drawPage) as typeof drawPage

/** Later chunks get a box each, so that layout and paint can skip them whole too. */
export function boxed(items: ReactNode[], index: number): ReactNode {
  return index === 0 ? (
    items
  ) : (
    <span key={index} className="md-chunk">
      {items}
    </span>
  )
}
