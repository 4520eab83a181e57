import { X } from 'lucide-react'
import { type ReactElement, useEffect, useRef, useState } from 'react'
import { VList, type VListHandle } from 'virtua'
import { explain } from '../../transcript/explain'
import { itemAt } from '../../transcript/list'
import type { Exchange } from '../../transcript/model'
import { Select } from '../select/select'
import { FrameRow } from './frame-row'
import { Sentence } from './sentence'
import { sessionNames } from './session-names'
import { deciderKey, type ExchangeTrace, type Row, turnKey } from './trace'
import type { TurnChoice } from './turns'

type FilterProps = {
  label: string
  all: string
  value: string
  options: [value: string, text: string][]
  onChange: (value: string) => void
}

function Filter({ label, all, value, options, onChange }: FilterProps): ReactElement {
  return (
    <Select
      label={label}
      value={value}
      onChange={onChange}
      options={[{ id: '', name: all }, ...options.map(([id, name]) => ({ id, name }))]}
    />
  )
}

/** The button that chose the turn has just unmounted, so this element takes the focus. */
const takeFocus = (button: HTMLElement | null): void => button?.focus()

const typesOf = (row: Row): string[] =>
  [`frame:${row.type}`, ...row.events.map(({ type }) => `event:${type}`)].slice(row.data === undefined ? 1 : 0)

type Props = {
  exchange: Exchange
  rows: readonly Row[]
  deciders: ExchangeTrace['deciders']
  choice?: TurnChoice
  onClear: () => void
}

export function Frames({ exchange, rows, deciders, choice, onClear }: Props): ReactElement {
  const [type, setType] = useState('')
  const [sessionId, setSessionId] = useState('')
  const [opened, setOpened] = useState<Row>()
  const list = useRef<VListHandle>(null)

  const session = exchange.sessions.get(choice?.sessionId ?? '')
  const turn = session && choice && itemAt(session.steps, choice.index)
  const why = session && turn?.kind === 'turn' ? explain(exchange, session, turn) : undefined
  const decider = session && why?.decider && deciders.get(deciderKey(session.id, why.decider))
  const chosen = choice && why ? turnKey(choice.sessionId, choice.index) : undefined

  const inScope = chosen ? rows.filter((row) => row.turn === chosen || row === decider) : rows
  const shown = inScope.filter(
    (row) =>
      (!type || typesOf(row).includes(type)) &&
      (!sessionId ||
        (row.sessionId === undefined ? row.data?.includes(`"${sessionId}"`) : row.sessionId === sessionId)),
  )
  const types = new Set(type ? [type] : [])
  for (const row of inScope) for (const name of typesOf(row)) types.add(name)
  const deciderAt = decider ? shown.indexOf(decider) : -1
  useEffect(() => {
    if (deciderAt >= 0) list.current?.scrollToIndex(deciderAt, { align: 'center' })
  }, [deciderAt])

  return (
    <>
      {why && (
        <div className="flex items-start gap-2 border-b border-line bg-card py-2 ps-4 pe-2.5">
          <p className="grow py-1 wrap-anywhere">
            <Sentence text={why.sentence} />
          </p>

          <button
            type="button"
            ref={takeFocus}
            aria-label="Show all frames"
            title="Show all frames"
            className="icon-button"
            onClick={onClear}
          >
            <X />
          </button>
        </div>
      )}
      <div className="grid grid-cols-2 gap-x-2 gap-y-2.5 border-b border-line px-4 pt-2.5 pb-1.5">
        <Filter
          label="Type"
          all="All types"
          value={type}
          onChange={setType}
          options={[...types].sort().map((name) => [name, name.replace(':', ': ')])}
        />
        <Filter
          label="Session"
          all="All sessions"
          value={sessionId}
          onChange={setSessionId}
          options={[...sessionNames(exchange)]}
        />
        <span className="text-xs font-semibold text-soft">Frame</span>
        <span className="text-xs font-semibold text-soft">Became</span>
      </div>
      {shown.length === 0 && <p className="p-4 text-soft">No frame matches.</p>}
      <VList ref={list} data={shown}>
        {(row) => (
          <FrameRow
            row={row}
            deciding={row === decider}
            open={row === opened}
            onToggle={() => setOpened(row === opened ? undefined : row)}
          />
        )}
      </VList>
    </>
  )
}
