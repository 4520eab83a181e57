import { CircleAlert, Info, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { NoticeLevel } from '../transcript/events'

const LOOKS = {
  info: { Icon: Info, colour: 'text-soft' },
  warning: { Icon: TriangleAlert, colour: 'text-wait' },
  error: { Icon: CircleAlert, colour: 'text-bad' },
}

type Props = { level: NoticeLevel; title?: string; text: string; raw?: string; alert?: boolean; children?: ReactNode }

/** `children` are the buttons, and `raw` is folded below the text. `alert` makes a screen reader announce the notice. */
export function Notice({ level, title, text, raw, alert, children }: Props): ReactElement {
  const { Icon, colour } = LOOKS[level]
  return (
    <div data-part="notice" role={alert ? 'alert' : undefined} className="flex gap-2 text-small text-soft">
      <Icon className={`mt-0.5 ${colour}`} />
      <div className="grid min-w-0 grow grid-cols-1 gap-2">
        <p className="whitespace-pre-line wrap-anywhere">
          {title && <strong className={`font-semibold ${level === 'info' ? 'text-ink' : colour}`}>{title}. </strong>}
          {text}
        </p>
        {raw && (
          <details>
            <summary className="w-fit cursor-pointer text-xs hover:text-ink">Full error</summary>
            <pre className="panel mt-1.5 px-3 py-2 text-code whitespace-pre-wrap wrap-anywhere">{raw}</pre>
          </details>
        )}
        {children && <div className="flex flex-wrap gap-2">{children}</div>}
      </div>
    </div>
  )
}
