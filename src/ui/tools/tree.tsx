import { memo, type ReactElement } from 'react'
import { parseJson } from '../../transcript/limits'
import { ScrollBox } from '../scroll-box'
import { escapeControlChars } from './escape-control-chars'
import { Output } from './output'
import { SHOWN_CHARACTERS } from './overflow'

const MAX_DEPTH = 6
/** Parsing would round a number this long. */
const LONG_NUMBER = /[:,[]\s*-?\d{16}/

function isBranch(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0
}

export function structureIn(text: string): object | undefined {
  if (text.length > SHOWN_CHARACTERS || !/^\s*[[{]/.test(text) || LONG_NUMBER.test(text)) return undefined
  try {
    const value = parseJson(text)
    return isBranch(value) ? value : undefined
  } catch {
    return undefined
  }
}

function Branch({ value, depth }: { value: object; depth: number }): ReactElement {
  return (
    <div className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] items-baseline gap-x-3">
      {Object.entries(value).map(([key, child]: [string, unknown]) => {
        const name = Array.isArray(value) ? Number(key) + 1 : escapeControlChars(key)
        return isBranch(child) && depth < MAX_DEPTH ? (
          <details key={key} open className="col-span-2">
            <summary className="min-h-6 cursor-pointer py-1 text-xs text-soft wrap-anywhere hover:text-ink">
              {name}
            </summary>
            <div className="ms-0.75 border-s border-line ps-3">
              <Branch value={child} depth={depth + 1} />
            </div>
          </details>
        ) : (
          <div key={key} className="contents">
            <span className="text-xs text-soft wrap-anywhere">{name}</span>
            <span
              className={`py-0.5 font-mono text-code whitespace-pre-wrap wrap-anywhere ${typeof child === 'string' ? 'text-ink' : 'text-agent-3'}`}
            >
              {escapeControlChars(typeof child === 'string' && child ? child : JSON.stringify(child))}
            </span>
          </div>
        )
      })}
    </div>
  )
}

/** JSON as a tree with every branch open, and anything else as text. */
export const TextOrTree = memo(function TextOrTree({ label, text }: { label: string; text: string }) {
  const value = structureIn(text)
  if (!value) return <Output label={label} text={text} />
  return (
    <ScrollBox label={label} className={`max-h-72 px-3 py-1.5 ${label === 'Output' ? 'bg-side/60' : ''}`}>
      <Branch value={value} depth={0} />
    </ScrollBox>
  )
})
