import {
  createContext,
  memo,
  type ReactElement,
  useContext,
  useEffect,
  useLayoutEffect,
  useReducer,
  useRef,
} from 'react'
import type { Colouring } from './highlight/colouring'
import type { ColouredLine } from './highlight/messages'
import { KeepSelection } from './keep-selection'
import { useNear } from './use-near'

export const ColouringContext = createContext<Colouring | undefined>(undefined)

export const CodeLines = memo(function CodeLines({ source, index }: { source: string; index: number }): ReactElement {
  const colouring = useContext(ColouringContext)
  const element = useRef<HTMLSpanElement>(null)
  const near = useNear(element, colouring !== undefined, colouring?.isGrowing ?? false)
  // A render for a delta takes the colours that have come meanwhile, so that they need no render of their own.
  const lines = (near && colouring?.linesOf(index)) || []
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  const drawn = useRef(lines)
  useLayoutEffect(() => void (drawn.current = lines))
  useEffect(() => {
    if (!near || !source) return undefined
    return colouring?.watch(index, (latest) => latest === drawn.current || redraw())
  }, [near, colouring, index, source])

  const colouredText = lines.map((line) => line.text).join('')
  const coloured = colouring && source.startsWith(colouredText) ? lines : []
  return (
    <KeepSelection within={element}>
      <span ref={element} className="md-lines">
        {coloured.length > 0 && <Coloured lines={coloured} />}
        {coloured.length > 0 ? source.slice(colouredText.length) : source}
      </span>
    </KeepSelection>
  )
})

function elementOf({ text, runs }: ColouredLine): HTMLElement {
  const span = (className: string, textContent = ''): HTMLElement =>
    Object.assign(document.createElement('span'), { className, textContent })
  const line = span('md-line')
  for (const [at, { from, tone }] of runs.entries()) {
    const part = text.slice(from, runs[at + 1]?.from)
    line.append(tone ? span(`md-${tone}`, part) : part)
  }
  return line
}

/** A coloured line never changes, so React need not keep a record of each of its many elements. */
const Coloured = memo(function Coloured({ lines }: { lines: readonly ColouredLine[] }): ReactElement {
  const element = useRef<HTMLSpanElement>(null)
  const drawn = useRef<readonly ColouredLine[]>([])
  useLayoutEffect(() => {
    const before = drawn.current
    if (before.every((line, at) => line === lines[at]))
      element.current?.append(...lines.slice(before.length).map(elementOf))
    else element.current?.replaceChildren(...lines.map(elementOf))
    drawn.current = lines
  }, [lines])
  return <span ref={element} className="block" />
})
