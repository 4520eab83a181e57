import { Component, type ReactNode, type RefObject } from 'react'

interface Props {
  within: RefObject<HTMLElement | null>
  children: ReactNode
}

/** An end of the selection, and its distance in characters from the start of an element that outlives the change. */
interface Place {
  node: Node
  offset: number
  holder: Element | undefined
  distance: number
}

const HOLDERS = '.md-lines, p, h1, h2, h3, h4, h5, h6, td, th'

// Reading the selection can force a layout, so it is read when it changes and not on each delta.
let selecting = false
function noteSelection(): void {
  selecting = document.getSelection()?.isCollapsed === false
}

/**
 * React rewrites a whole text node, which moves a selection inside it to the node's start. This component restores the
 * selection.
 */
export class KeepSelection extends Component<Props> {
  override componentDidMount(): void {
    // Adding the same listener again has no effect, so all instances share one.
    document.addEventListener('selectionchange', noteSelection)
  }

  override getSnapshotBeforeUpdate(): [Place, Place] | null {
    const selection = selecting ? document.getSelection() : null
    const root = this.props.within.current
    if (!root || !selection?.anchorNode || !selection.focusNode) return null
    const anchor = placeOf(selection.anchorNode, selection.anchorOffset, root)
    const focus = placeOf(selection.focusNode, selection.focusOffset, root)
    return anchor.holder || focus.holder ? [anchor, focus] : null
  }

  override componentDidUpdate(_props: Props, _state: unknown, ends: [Place, Place] | null): void {
    const selection = ends && document.getSelection()
    if (!ends || !selection) return
    const [anchor, focus] = ends
    const anchorStayed = selection.anchorNode === anchor.node && selection.anchorOffset === anchor.offset
    if (anchorStayed && selection.focusNode === focus.node && selection.focusOffset === focus.offset) return
    const from = find(anchor)
    const to = find(focus)
    if (from && to) selection.setBaseAndExtent(...from, ...to)
  }

  override render(): ReactNode {
    return this.props.children
  }
}

function placeOf(node: Node, offset: number, root: HTMLElement): Place {
  const holder = (node instanceof Element ? node : node.parentElement)?.closest(HOLDERS)
  if (!holder || !root.contains(holder)) return { node, offset, holder: undefined, distance: 0 }
  const range = document.createRange()
  range.setStart(holder, 0)
  range.setEnd(node, offset)
  return { node, offset, holder, distance: range.toString().length }
}

function find({ node, offset, holder, distance }: Place): [Node, number] | undefined {
  if (!holder) return node.isConnected && offset <= lengthOf(node) ? [node, offset] : undefined
  if (!holder.isConnected) return undefined
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT)
  let left = distance
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    if (left <= lengthOf(text)) return [text, left]
    left -= lengthOf(text)
  }
  return [holder, lengthOf(holder)]
}

function lengthOf(node: Node): number {
  return node.nodeValue?.length ?? node.childNodes.length
}
