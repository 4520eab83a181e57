import { ChevronDown, ChevronRight } from 'lucide-react'
import { memo, type ReactElement, useContext, useMemo } from 'react'
import type { DataPart } from '../../transcript/events'
import { escapeControlChars } from '../tools/escape-control-chars'
import { TextOrTree } from '../tools/tree'
import { useFold } from '../use-fold'
import { CustomView } from '../views/custom-view'
import { findView, ViewsContext } from '../views/views'

/** Only the latest parts are listed, since a server may send one for every step. */
const MOST_LISTED = 50

const NO_ARGUMENTS = {}
const PANEL = 'panel divide-y divide-line text-small text-soft'

type RowProps = { foldKey: string; label: string; value: unknown; startsOpen: boolean }

function Row({ foldKey, label, value, startsOpen }: RowProps): ReactElement {
  const [open = startsOpen, setOpen] = useFold(foldKey)
  const text = useMemo(() => (typeof value === 'string' ? value : (JSON.stringify(value) ?? '')), [value])
  const Chevron = open ? ChevronDown : ChevronRight
  return (
    <li className="divide-y divide-line">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="step-row min-h-8 rounded-none px-3 -outline-offset-2 hover:bg-shade pointer-coarse:min-h-10"
      >
        <Chevron />
        <bdi className="max-w-1/2 shrink-0 truncate text-ink">{escapeControlChars(label)}</bdi>
        {!open && (
          <code aria-hidden className="truncate text-code">
            {escapeControlChars(text.slice(0, 200))}
          </code>
        )}
      </button>
      {open && <TextOrTree label={label} text={text} />}
    </li>
  )
}

type Props = { foldKey: string; parts?: readonly DataPart[]; state?: unknown; hasEnded: boolean; hasAnswer: boolean }

/** A reply's data parts and the agent's shared state. They are folded, unless they are all that the reply holds. */
export const DataParts = memo(function DataParts({ foldKey, parts = [], state, hasEnded, hasAnswer }: Props) {
  const views = useContext(ViewsContext)
  const startsOpen = hasEnded && !hasAnswer
  const shown = [...parts.entries()].flatMap(([index, { name, value, isTransient }]) => {
    if (hasEnded && isTransient) return []
    const row = (
      <Row key={index} foldKey={`${foldKey}:data:${index}`} label={name} value={value} startsOpen={startsOpen} />
    )
    return { index, name, value, row, view: findView(views, `data-${name}`) ?? findView(views, name) }
  })
  const rows = shown.flatMap(({ view, row }) => (view ? [] : row)).slice(-MOST_LISTED)
  return (
    <>
      {shown.map(
        ({ index, name, value, row, view }) =>
          view && (
            <CustomView
              key={index}
              render={view.render}
              name={name}
              args={NO_ARGUMENTS}
              output={value}
              status={hasEnded ? 'ok' : 'running'}
              fallback={<ul className={PANEL}>{row}</ul>}
            />
          ),
      )}
      {(rows.length > 0 || state !== undefined) && (
        <ul data-part="data" aria-label="Data" className={PANEL}>
          {rows}
          {state !== undefined && (
            <Row foldKey={`${foldKey}:state`} label="Shared state" value={state} startsOpen={startsOpen} />
          )}
        </ul>
      )}
    </>
  )
})
