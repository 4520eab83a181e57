import { memo } from 'react'
import { download } from '../download'
import { formatCount } from '../format'
import { ScrollBox } from '../scroll-box'

const SHOWN_CHARACTERS = 20_000

// oxlint-disable-next-line no-control-regex -- terminal escapes are what it removes
const ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g

/** While `streaming`, it shows the end of the text. */
export const Output = memo(function Output({
  label,
  text,
  streaming = false,
}: {
  label: string
  text: string
  streaming?: boolean
}) {
  const shown = streaming ? text.slice(-SHOWN_CHARACTERS) : text.slice(0, SHOWN_CHARACTERS)
  return (
    <div className="bg-side/60">
      {/* A reversed column keeps its scroll position at the end, with no script. */}
      <ScrollBox label={label} className={`flex max-h-72 ${streaming ? 'flex-col-reverse' : 'flex-col'}`}>
        <pre className="px-3 py-2 font-mono text-code whitespace-pre-wrap text-ink wrap-anywhere">
          {shown.replace(ESCAPES, '').trimEnd()}
        </pre>
      </ScrollBox>
      {shown.length < text.length && (
        <p className="flex items-center justify-between gap-2 border-t border-line px-3 py-1 text-xs">
          Part of {formatCount(text.length, 'character')}
          <button type="button" className="text-button" onClick={() => download('output.txt', [text])}>
            Download all
          </button>
        </p>
      )}
    </div>
  )
})
