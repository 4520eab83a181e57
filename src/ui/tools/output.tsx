import { memo, type ReactNode } from 'react'
import { formatCount } from '../format'
import { ScrollBox } from '../scroll-box'
import { readAnsi } from './ansi'
import { Overflow, SHOWN_CHARACTERS } from './overflow'

/** The end of a long output usually holds its verdict. */
const END_CHARACTERS = 6000

/** The tail starts at a line break where possible, so that it does not start inside an escape sequence. */
function endOf(text: string): string {
  if (text.length <= END_CHARACTERS) return text
  const end = text.slice(-END_CHARACTERS)
  return end.slice(end.slice(0, 500).indexOf('\n') + 1)
}

export function coloured(text: string): ReactNode {
  return readAnsi(text.trimEnd()).map(({ text: run, className }, index) =>
    className ? (
      <span key={index} className={className}>
        {run}
      </span>
    ) : (
      run
    ),
  )
}

type Props = { label: string; text: string; streaming?: boolean; fromEnd?: boolean }

/** While `streaming`, it draws only the end of the text. */
export const Output = memo(function Output({ label, text, streaming = false, fromEnd = streaming }: Props) {
  const long = text.length > (streaming ? END_CHARACTERS : SHOWN_CHARACTERS)
  const start = !long ? text : streaming ? '' : text.slice(0, SHOWN_CHARACTERS - END_CHARACTERS)
  const end = long ? endOf(text) : ''
  return (
    <div className="bg-side/60">
      {/* A reversed column keeps its scroll position at the end, with no script. */}
      <ScrollBox label={label} className={`flex max-h-72 ${fromEnd ? 'flex-col-reverse' : 'flex-col'}`}>
        <pre className="px-3 py-2 font-mono text-code whitespace-pre-wrap text-ink wrap-anywhere">
          {coloured(start)}
          {start && end && (
            <span className="my-2 block border-y border-dashed border-line py-1 text-center font-sans text-xs text-soft">
              {formatCount(text.length - start.length - end.length, 'character')} left out
            </span>
          )}
          {coloured(end)}
        </pre>
      </ScrollBox>
      {long && <Overflow text={text} />}
    </div>
  )
})
