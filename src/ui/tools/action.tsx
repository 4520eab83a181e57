import { memo, type ReactElement, useContext } from 'react'
import { FolderContext } from '../project/folder-context'
import { parseArguments } from './arguments'
import { type DiffLine, diffOf } from './diff'
import { escapeControlChars } from './escape-control-chars'

const TEXT = 'px-3 font-mono text-code whitespace-pre-wrap wrap-anywhere'

function Hunk({ lines }: { lines: readonly DiffLine[] }): ReactElement {
  return (
    <div className="py-1.5">
      {lines.map(({ sign, text }, index) => (
        <div key={index} className={`${TEXT} ps-7 -indent-4 ${{ '+': 'bg-add', '-': 'bg-del', ' ': '' }[sign]}`}>
          {`${sign} ${escapeControlChars(text)}`}
        </div>
      ))}
    </div>
  )
}

function Argument({ name, value }: { name: string; value: unknown }): ReactElement | ReactElement[] {
  const hunks = name === 'edits' ? diffOf(value) : undefined
  if (hunks) return hunks.map((lines, index) => <Hunk key={index} lines={lines} />)
  return (
    <div className="flex items-baseline py-1.5 ps-3">
      <span className="max-w-[40%] shrink-0 text-xs text-soft wrap-anywhere">{escapeControlChars(name)}</span>
      <pre className={`${TEXT} min-w-0`}>
        {escapeControlChars(typeof value === 'string' ? value : JSON.stringify(value, null, 2))}
      </pre>
    </div>
  )
}

/** Every argument of a call, whole: this is what a person approves. */
export const Action = memo(function Action({ args }: { args: string }) {
  const parsed = parseArguments(args, useContext(FolderContext))
  if (!parsed) return <pre className={`${TEXT} py-1.5 text-ink`}>{escapeControlChars(args)}</pre>
  const entries = Object.entries(parsed)
  return (
    <div dir="ltr" className="divide-y divide-line text-ink">
      {entries.length === 0 && <p className="px-3 py-1.5 text-xs text-soft">No arguments</p>}
      {entries.map(([name, value]) => (
        <Argument key={name} name={name} value={value} />
      ))}
    </div>
  )
})
