import { type ReactElement, type ReactNode, useMemo, useState } from 'react'
import { CopyButton } from '../copy-button'
import { drawDiagram } from './draw-diagram'

/** A wide diagram shrinks only so far, and then scrolls. */
const SMALLEST_SCALE = 0.75

/** `children` is the source as a code block. */
export function Diagram({ source, children }: { source: string; children: ReactNode }): ReactElement {
  const drawing = useMemo(() => drawDiagram(source), [source])
  const [showsSource, setShowsSource] = useState(false)
  const [broken, setBroken] = useState<string>()
  if (!drawing || broken === source) {
    return (
      <>
        {children}
        <p className="text-xs text-soft">Upshot cannot draw this diagram, so this is its source.</p>
      </>
    )
  }
  return (
    <div className="md-code" dir="ltr">
      <div className="md-code-head gap-2">
        <span className="grow">diagram</span>
        <button type="button" className="text-button" onClick={() => setShowsSource(!showsSource)}>
          {showsSource ? 'Show diagram' : 'Show source'}
        </button>
        <CopyButton label="Copy source" text={() => source.trimEnd()} />
      </div>
      <pre hidden={!showsSource} className="px-3 whitespace-pre-wrap">
        {source}
      </pre>
      <div
        hidden={showsSource}
        role="group"
        aria-label="Diagram"
        tabIndex={0}
        className="overflow-x-auto rounded-b-[9px] p-1"
      >
        <img
          {...drawing}
          alt={`Diagram with this source: ${source}`}
          onError={() => setBroken(source)}
          style={{
            display: 'block',
            marginInline: 'auto',
            minWidth: drawing.width * SMALLEST_SCALE,
            maxHeight: 'none',
          }}
        />
      </div>
    </div>
  )
}
