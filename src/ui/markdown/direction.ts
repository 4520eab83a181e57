import type { Block } from './parse/blocks'
import { itemAt } from './parse/sequence'

export type Direction = 'auto' | 'ltr' | 'rtl'

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/
const SAMPLE = 400

function openingOf(block: Block | undefined): string {
  if (block && 'children' in block) return openingOf(itemAt(block.children, 0))
  if (block?.kind === 'table') return block.head.map(({ source }) => source).join(' ')
  return block?.kind === 'prose' ? (itemAt(block.text.done, 0) ?? block.text.rest) : ''
}

/**
 * The direction of most of a text's first words, if any of them runs from right to left. The browser's own `auto` goes by
 * the first letter, which is wrong for an Arabic sentence that opens with a product's name.
 */
export function directionOfText(text: string): Direction | undefined {
  const opening = text.slice(0, SAMPLE)
  if (!RIGHT_TO_LEFT.test(opening)) return undefined
  const words = opening.replace(/`[^`]*`|\S+:\/\/\S+/g, '').match(/\p{L}[\p{L}\p{M}]*/gu) ?? []
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= words.length ? 'rtl' : 'ltr'
}

export const directionOf = (block: Block): Direction | undefined => directionOfText(openingOf(block))
