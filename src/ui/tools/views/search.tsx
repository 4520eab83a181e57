import type { ReactNode } from 'react'
import { formatCount } from '../../format'
import { ScrollBox } from '../../scroll-box'
import { pick } from '../describe-tool'
import { SHOWN_CHARACTERS } from '../overflow'
import type { ToolView } from '../tool-view'

const MATCH = /^(.+?):(\d+):(?:\d+: ?)?(.*)$/

function marked(text: string, query: string | undefined): ReactNode {
  if (!query) return text
  return text.split(query).flatMap((part, at) => [
    at > 0 && (
      <b key={at} className="rounded-xs bg-wash font-semibold text-accent">
        {query}
      </b>
    ),
    part,
  ])
}

export const view: ToolView = {
  tools: ['search_files_content'],
  kinds: ['search'],
  input: () => ({ uses: [] }),
  output(text, args) {
    if (text.length > SHOWN_CHARACTERS) return undefined
    const matches = text
      .trim()
      .split('\n')
      .map((line) => MATCH.exec(line))
    if (!matches.every((match) => match !== null)) return undefined
    const files = new Map<string, RegExpExecArray[]>()
    for (const match of matches) files.set(match[1] ?? '', [...(files.get(match[1] ?? '') ?? []), match])
    return (
      <>
        <ScrollBox label="Output" className="max-h-72 space-y-2 bg-side/60 px-3 py-2">
          {[...files].map(([path, lines]) => (
            <div key={path}>
              <p className="text-xs font-medium text-ink wrap-anywhere">{path}</p>
              {lines.map(([, , line, code = ''], index) => (
                <p key={index} className="flex gap-3 pt-0.5 font-mono text-code">
                  <span className="min-w-7 shrink-0 text-end">{line}</span>
                  <span className="min-w-0 whitespace-pre-wrap text-ink wrap-anywhere">
                    {marked(code, pick(args, ['query', 'pattern']))}
                  </span>
                </p>
              ))}
            </div>
          ))}
        </ScrollBox>
        <p className="px-3 py-1.5 text-xs">
          {formatCount(matches.length, 'matching line')} in {formatCount(files.size, 'file')}
        </p>
      </>
    )
  },
}
