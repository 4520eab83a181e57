import type { ReactElement } from 'react'
import { download } from '../download'
import { formatCount } from '../format'

/** No view draws more of one text than this. */
export const SHOWN_CHARACTERS = 20_000

export function Overflow({ text, name = 'output.txt' }: { text: string; name?: string }): ReactElement {
  return (
    <p className="flex items-center justify-between gap-2 border-t border-line px-3 py-1 text-xs text-soft">
      Part of {formatCount(text.length, 'character')}
      <button type="button" className="text-button shrink-0" onClick={() => download(name, [text])}>
        Download all
      </button>
    </p>
  )
}
