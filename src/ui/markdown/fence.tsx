import { lazy, type ReactElement, Suspense } from 'react'
import { Boundary } from '../boundary'
import { CodeBlock } from './code-block'
import { Maths } from './maths'
import type { Block } from './parse/blocks'
import { wholeText } from './parse/pieces'

const Diagram = lazy(async () => ({ default: (await import('./diagram')).Diagram }))

/** A formula or a diagram is drawn once, when its fence has closed. Until then it is code. */
export function Fence({ block }: { block: Block & { kind: 'code' } }): ReactElement {
  const code = <CodeBlock block={block} />
  if (!block.closed || (block.info !== 'math' && block.info !== 'mermaid')) return code
  const source = wholeText(block.text)
  return block.info === 'math' ? (
    <div className="md-maths">
      <Maths tex={source} source={source} display />
    </div>
  ) : (
    <Boundary fallback={() => code}>
      <Suspense fallback={code}>
        <Diagram source={source}>{code}</Diagram>
      </Suspense>
    </Boundary>
  )
}
