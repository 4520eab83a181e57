import { memo, useState } from 'react'
import { formatCount } from '../format'

const SHOWN_CHARACTERS = 2000

export const Prompt = memo(function Prompt({ text, steer }: { text: string; steer?: boolean }) {
  const [whole, setWhole] = useState(false)
  const long = text.length > SHOWN_CHARACTERS * 1.5
  return (
    <div className="flex flex-col items-end gap-1">
      {steer && <span className="text-xs text-soft">Added while the agent worked</span>}
      <div
        data-part="prompt"
        dir="auto"
        className="max-w-[85%] rounded-[14px] bg-shade px-3.5 py-2 text-[0.9375rem] whitespace-pre-wrap wrap-anywhere"
      >
        {long && !whole ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text.trim()}
      </div>
      {long && (
        <button type="button" aria-expanded={whole} onClick={() => setWhole(!whole)} className="text-button">
          {whole ? 'Show less' : `Show all ${formatCount(text.length, 'character')}`}
        </button>
      )}
    </div>
  )
})
