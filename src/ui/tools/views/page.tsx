import { Globe } from 'lucide-react'
import type { ReactElement } from 'react'
import { linkTarget } from '../../markdown/destination'
import { ScrollBox } from '../../scroll-box'
import { Overflow, SHOWN_CHARACTERS } from '../overflow'
import type { ToolView } from '../tool-view'
import { structureIn } from '../tree'

const STATUS_LINE = /^.*\((Status: (\d{3})[^)\n]*)\):?\n\n/

function Address({ href }: { href: string }): ReactElement {
  const url = linkTarget(href)
  return (
    <p className="flex items-center gap-2 px-3 py-1">
      <Globe />
      {url ? (
        <a
          href={url.href}
          target="_blank"
          rel="noopener noreferrer"
          className="min-w-0 py-1 text-accent underline underline-offset-2 wrap-anywhere"
        >
          {url.href}
        </a>
      ) : (
        <span className="min-w-0 py-1 wrap-anywhere">{href}</span>
      )}
    </p>
  )
}

export const view: ToolView = {
  tools: ['fetch'],
  kinds: ['fetch'],
  input(args) {
    const key = 'urls' in args ? 'urls' : 'url'
    const urls = [args[key]].flat()
    if (!urls.every((url) => typeof url === 'string')) return undefined
    return { uses: [key], node: urls.map((url, index) => <Address key={index} href={url} />) }
  },
  output(text) {
    if (structureIn(text)) return undefined
    const [head = '', status, code] = STATUS_LINE.exec(text.slice(0, 2000)) ?? []
    return (
      <>
        <div>
          <ScrollBox label="Output" className="max-h-72 bg-side/60 px-3 py-2">
            <p dir="auto" className="leading-relaxed whitespace-pre-wrap text-ink wrap-anywhere">
              {text.slice(head.length, SHOWN_CHARACTERS).trim()}
            </p>
          </ScrollBox>
          {text.length > SHOWN_CHARACTERS && <Overflow text={text} name="page.txt" />}
        </div>
        {status && (
          <p className={`px-3 py-1.5 text-xs wrap-anywhere ${Number(code) >= 400 ? 'text-bad' : ''}`}>{status}</p>
        )}
      </>
    )
  },
}
