import { memo, type ReactElement, useState } from 'react'
import { Markdown } from './markdown/markdown'
import { useRamp } from './use-ramp'

const SLICE = 16_000

type Props = { text: string; streaming: boolean }

function Sliced({ text, streaming }: Props): ReactElement {
  // The ramp stays a slice ahead, so that a stream never has to wait for it.
  const limit = useRamp(text.length + SLICE / 2, SLICE)
  return text.length > limit ? (
    <Markdown text={text.slice(0, limit)} streaming />
  ) : (
    <Markdown text={text} streaming={streaming} />
  )
}

/** Markdown of any length. A long text that comes all at once is drawn in slices. */
export const LongMarkdown = memo(function LongMarkdown({ text, streaming }: Props) {
  const [seen, setSeen] = useState({ slices: 0, restarts: 0 })
  const slices = Math.floor(text.length / SLICE)
  // A text that has shrunk is parsed from the start again, so it must be sliced again too.
  if (slices !== seen.slices) setSeen({ slices, restarts: seen.restarts + Number(slices < seen.slices) })
  return <Sliced key={seen.restarts} text={text} streaming={streaming} />
})
