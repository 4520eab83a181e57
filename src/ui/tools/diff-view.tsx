import { memo, type ReactElement } from 'react'
import { formatCount } from '../format'
import { ScrollBox } from '../scroll-box'
import type { DiffLine } from './diff'
import { escapeControlChars } from './escape-control-chars'
import { Overflow, SHOWN_CHARACTERS } from './overflow'

const CONTEXT_LINES = 3
const SHOWN_LINES = 600
const LOOKS = {
  '+': { row: 'bg-add', sign: 'text-accent', words: 'bg-accent/20' },
  '-': { row: 'bg-del', sign: 'text-bad', words: 'bg-bad/20' },
  ' ': { row: '', sign: '', words: '' },
}

/** The line in three parts: what it shares with `other` at its start, what differs, and what it shares at its end. */
function parted(text: string, other: string | undefined): [string, string, string] {
  if (other === undefined) return [text, '', '']
  const [own = [], theirs = []] = [text, other].map((line): string[] => line.match(/[\p{L}\p{N}_]+|[^]/gu) ?? [])
  const most = Math.min(own.length, theirs.length)
  let start = 0
  let end = 0
  while (start < most && own[start] === theirs[start]) start++
  while (start + end < most && own.at(-1 - end) === theirs.at(-1 - end)) end++
  const [before, after] = [own.slice(0, start).join(''), own.slice(own.length - end).join('')]
  return (before + after).trim() ? [before, own.slice(start, own.length - end).join(''), after] : [text, '', '']
}

function rows(lines: DiffLine[], others?: DiffLine[]): ReactElement[] {
  return lines.map(({ sign, text }, index) => {
    const [before, changed, after] = parted(text.replace(/\r$/, ''), others?.[index]?.text.replace(/\r$/, '')).map(
      escapeControlChars,
    )
    return (
      <div key={index} className={`flex pe-3 ${LOOKS[sign].row}`}>
        <span className={`w-7 shrink-0 text-center select-none ${LOOKS[sign].sign}`}>{sign} </span>
        <span className="min-h-lh min-w-0 whitespace-pre-wrap wrap-anywhere">
          {before}
          {changed && <span className={`rounded-xs ${LOOKS[sign].words}`}>{changed}</span>}
          {after}
        </span>
      </div>
    )
  })
}

function Unchanged({ lines, first, last }: { lines: DiffLine[]; first: boolean; last: boolean }): ReactElement {
  const from = first ? 0 : CONTEXT_LINES
  const to = lines.length - (last ? 0 : CONTEXT_LINES)
  if (to - from < CONTEXT_LINES) return <>{rows(lines)}</>
  return (
    <>
      {rows(lines.slice(0, from))}
      <details>
        <summary className="cursor-pointer bg-side/60 px-3 py-1 font-sans text-xs text-soft -outline-offset-2 hover:text-ink">
          {formatCount(to - from, 'unchanged line')}
        </summary>
        {to - from > SHOWN_LINES ? <Overflow text={textOf(lines)} /> : rows(lines.slice(from, to))}
      </details>
      {rows(lines.slice(to))}
    </>
  )
}

function Hunk({ lines }: { lines: DiffLine[] }): ReactElement {
  const runs: DiffLine[][] = []
  for (const line of lines) {
    const run = runs.at(-1)
    if (run?.[0]?.sign === line.sign) run.push(line)
    else runs.push([line])
  }
  return (
    <div className="py-1.5">
      {runs.map((run, at) => {
        if (run[0]?.sign === ' ')
          return <Unchanged key={at} lines={run} first={at === 0} last={at === runs.length - 1} />
        const other = runs[run[0]?.sign === '-' ? at + 1 : at - 1]
        return (
          <div key={at}>{rows(run, other?.length === run.length && other[0]?.sign !== ' ' ? other : undefined)}</div>
        )
      })}
    </div>
  )
}

const textOf = (lines: DiffLine[]): string => lines.map(({ sign, text }) => `${sign}${text}\n`).join('')

/** Unchanged lines fold away, so only changed ones count against what is drawn. */
function preview(hunks: DiffLine[][]): { shown: DiffLine[][]; whole: boolean } {
  let characters = SHOWN_CHARACTERS
  let lines = SHOWN_LINES
  let whole = true
  const shown = hunks.map((hunk) =>
    hunk.flatMap(({ sign, text }) => {
      const room = lines > 0 ? characters : 0
      whole &&= room > 0 && text.length <= room
      if (room <= 0) return []
      if (sign !== ' ') {
        characters -= text.length
        lines--
      }
      return { sign, text: text.slice(0, room) }
    }),
  )
  return { shown: shown.filter((hunk) => hunk.length > 0), whole }
}

export const DiffView = memo(function DiffView({ path, hunks }: { path: string; hunks: DiffLine[][] }) {
  const { shown, whole } = preview(hunks)
  return (
    <div dir="ltr">
      <ScrollBox
        label={`Changes to ${path}`}
        className="max-h-96 divide-y divide-dashed divide-line font-mono text-code text-ink"
      >
        {shown.map((lines, index) => (
          <Hunk key={index} lines={lines} />
        ))}
      </ScrollBox>
      {!whole && <Overflow name="changes.diff" text={hunks.map(textOf).join('@@\n')} />}
    </div>
  )
})
