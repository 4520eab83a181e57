import { memo, type ReactNode, useState } from 'react'
import { formatCount } from '../format'

const SHOWN_CHARACTERS = 2000

const PERSON = 'max-w-[85%] @xl:max-w-[calc(100%-7.25rem)] bg-shade text-[0.9375rem]'
const LOOKS = {
  user: { label: '', side: 'items-end', box: PERSON },
  steer: { label: 'Added while the agent worked', side: 'items-end', box: PERSON },
  hook: {
    label: 'Sent to the agent by a hook',
    side: 'items-start',
    box: 'max-w-full border border-dashed border-wait-line bg-wait-wash text-small',
  },
}

/** `children` stand beside the bubble, or below it where there is no room. */
export const Prompt = memo(function Prompt({
  text,
  from,
  readBy,
  draw = (shown) => shown,
  children,
}: {
  text: string
  from: keyof typeof LOOKS
  readBy?: string
  draw?: (text: string) => ReactNode
  children?: ReactNode
}) {
  const [whole, setWhole] = useState(false)
  const { label, side, box } = LOOKS[from]
  const long = text.length > SHOWN_CHARACTERS * 1.5
  return (
    <div className={`flex flex-col gap-1 ${side}`}>
      {label && (
        <span className="text-xs text-soft">
          {label}
          {readBy && (
            <>
              {' '}
              · read by <bdi>{readBy}</bdi>
            </>
          )}
        </span>
      )}
      <div className={`flex w-full items-end gap-x-1 ${from === 'hook' ? '' : 'flex-row-reverse flex-wrap'}`}>
        <div
          data-part="prompt"
          dir="auto"
          data-from={from}
          className={`rounded-[14px] px-3.5 py-2 whitespace-pre-wrap wrap-anywhere ${box}`}
        >
          {draw(long && !whole ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text.trim())}
        </div>
        {children}
      </div>
      {long && (
        <button type="button" aria-expanded={whole} onClick={() => setWhole(!whole)} className="text-button">
          {whole ? 'Show less' : `Show all ${formatCount(text.length, 'character')}`}
        </button>
      )}
    </div>
  )
})
