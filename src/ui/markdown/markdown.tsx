import { memo, type ReactElement, useLayoutEffect, useRef, useState } from 'react'
import { OUTER_BLOCKS } from './block-view'
import { FinishedText } from './definition'
import { Fallback } from './fallback'
import { grouped } from './grouped'
import { noteDelta } from './highlight/pace'
import { ReferencesContext } from './inline'
import { KeepSelection } from './keep-selection'
import { createReader } from './parse/reader'
import './markdown.css'

interface Props {
  text: string
  streaming: boolean
}

export const Markdown = memo(function Markdown({ text, streaming }: Props): ReactElement {
  const root = useRef<HTMLDivElement>(null)
  return (
    <div ref={root} className="md">
      <KeepSelection within={root}>
        <Fallback text={() => text}>
          <Blocks text={text} streaming={streaming} />
        </Fallback>
      </KeepSelection>
    </div>
  )
})

function Blocks({ text, streaming }: Props): ReactElement {
  // The reader is a cache that gives the right result for any text in any order, so a repeated or abandoned render is
  // harmless.
  const [read] = useState(createReader)
  const { blocks, references } = read(text, streaming)
  const length = useRef(0)
  useLayoutEffect(() => {
    if (streaming) noteDelta(text.length - length.current)
    length.current = text.length
  }, [text, streaming])
  return (
    <FinishedText.Provider value={streaming ? undefined : text}>
      <ReferencesContext.Provider value={references}>{grouped(blocks, OUTER_BLOCKS)}</ReferencesContext.Provider>
    </FinishedText.Provider>
  )
}
