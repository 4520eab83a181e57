import { memo } from 'react'
import { useActivityFold } from '../activity/use-activity-fold'
import { LongMarkdown } from '../long-markdown'
import { useFold } from '../use-fold'

/** Shows a folded text that must stay visible. It is hidden while the fold is open, since the fold then shows the text. */
export const Preview = memo(function Preview({
  foldKey,
  label,
  text,
}: {
  foldKey: string
  label: string
  text: string
}) {
  const inFold = useActivityFold(foldKey).open
  const [whole = false, setWhole] = useFold(`${foldKey}:preview`)
  if (inFold) return null
  return (
    <section aria-label={label} className="panel">
      <div className="flex items-center justify-between border-b border-line px-3 py-1 text-xs text-soft">
        {label}
        <button type="button" aria-expanded={whole} onClick={() => setWhole(!whole)} className="text-button">
          {whole ? 'Show less' : 'Show all'}
        </button>
      </div>
      <div className={`px-3 py-2.5 ${whole ? '' : 'max-h-40 overflow-hidden mask-b-from-28 mask-b-to-40'}`}>
        <LongMarkdown text={text} streaming={false} />
      </div>
    </section>
  )
})
