import { memo, type ReactElement, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { CopyButton } from '../copy-button'
import './code.css'
import { CodeLines, ColouringContext } from './code-lines'
import { boxed, type Drawing, grouped } from './grouped'
import { createColouring } from './highlight/colouring'
import { languageOf } from './highlight/languages'
import type { Block } from './parse/blocks'
import { allPieces, wholeText } from './parse/pieces'
import { lengthOf } from './parse/sequence'

const LINES: Drawing<string> = {
  item: (source, index) => <CodeLines key={index} source={source} index={index} />,
  chunk: boxed,
}

type Props = {
  block: Block & { kind: 'code' } /** The file that the block shows all or part of. */
  file?: { path: string; text: string }
}

const Head = memo(function Head({ name, text }: { name: string; text: () => string }) {
  return (
    <div className="md-code-head">
      <span>{name || 'text'}</span>
      <CopyButton label="Copy code" text={text} />
    </div>
  )
})

export function CodeBlock({ block, file }: Props): ReactElement {
  const name = file?.path ?? block.info.split(/\s/, 1)[0] ?? ''
  const [first] = useState(block)
  const colouring = useMemo(() => {
    const language = languageOf(name)
    return language && createColouring(language, !first.closed)
  }, [name, first])
  const pieces = allPieces(block.text)
  useLayoutEffect(() => {
    colouring?.follow(pieces)
    // A line's colours depend on all before it, so the worker keeps up with a block that grows.
    if (block !== first && !block.closed) colouring?.prepare(lengthOf(block.text.done) - 1)
  }, [colouring, pieces, first, block])
  const latest = useRef({ block, file })
  useLayoutEffect(() => void (latest.current = { block, file }))
  const text = useCallback(
    () => latest.current.file?.text ?? wholeText(latest.current.block.text).replace(/\n$/, ''),
    [],
  )
  useEffect(() => colouring?.release, [colouring])
  return (
    <div className="md-code" dir="ltr">
      <Head name={name} text={text} />
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
      <pre role="group" aria-label="Code" tabIndex={0}>
        <code>
          <ColouringContext.Provider value={colouring}>{grouped(pieces, LINES)}</ColouringContext.Provider>
        </code>
      </pre>
    </div>
  )
}
