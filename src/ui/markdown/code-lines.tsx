import { createContext, memo, type ReactElement, use, useEffect, useRef, useState } from 'react'
import type { Colouring } from './highlight/colouring'
import type { ColouredLine } from './highlight/messages'
import { KeepSelection } from './keep-selection'
import { useNear } from './use-near'

export const ColouringContext = createContext<Colouring | undefined>(undefined)

export const CodeLines = memo(function CodeLines({ source, index }: { source: string; index: number }): ReactElement {
  const colouring = use(ColouringContext)
  const element = useRef<HTMLSpanElement>(null)
  const [follows] = useState(() => colouring?.follows(index))
  const near = useNear(element, colouring !== undefined && !follows) || follows
  const [lines, setLines] = useState<ColouredLine[]>([])
  useEffect(() => (near && source ? colouring?.watch(index, setLines) : undefined), [near, colouring, index, source])

  const colouredText = lines.map((line) => line.text).join('')
  const coloured = colouring && source.startsWith(colouredText) ? lines : []
  return (
    <KeepSelection within={element}>
      <span ref={element} className="md-lines">
        {coloured.map((line, at) => (
          <Line key={at} line={line} />
        ))}
        {coloured.length > 0 ? source.slice(colouredText.length) : source}
      </span>
    </KeepSelection>
  )
})

const Line = memo(function Line({ line }: { line: ColouredLine }): ReactElement {
  return (
    <span className="md-line">
      {line.runs.map(({ from, tone }, at) => {
        const text = line.text.slice(from, line.runs[at + 1]?.from)
        return tone ? (
          <span key={from} className={`md-${tone}`}>
            {text}
          </span>
        ) : (
          text
        )
      })}
    </span>
  )
})
