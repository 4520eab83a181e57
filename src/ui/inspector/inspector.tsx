import { ChevronLeft, ChevronRight, X } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import type { EntryLog } from '../../chat/use-entries'
import { useTranscript } from '../../chat/view'
import { itemAt } from '../../transcript/list'
import type { Exchange } from '../../transcript/model'
import type { PayloadContext } from '../../transcript/stop-payload'
import { firstWords } from '../format'
import { Notice } from '../notice'
import { Frames } from './frames'
import { Payload } from './payload'
import { Tabs } from './tabs'
import { Timeline } from './timeline'
import type { ExchangeTrace } from './trace'
import { type TurnChoice, Turns } from './turns'
import { useTrace } from './use-trace'

const TABS = ['Turns', 'Frames', 'Timeline', 'Payload'] as const
type Tab = (typeof TABS)[number]

type PanelProps = {
  tab: Tab
  onTab: (tab: Tab) => void
  exchange: Exchange
  trace?: ExchangeTrace
  position?: number
  context: PayloadContext
}

function Panel({ tab, onTab, exchange, trace, position, context }: PanelProps): ReactElement {
  const [choice, setChoice] = useState<TurnChoice>()
  const rows = position === undefined ? trace?.rows : trace?.rows.filter((row) => row.position <= position)
  function choose(next: TurnChoice): void {
    setChoice(next)
    onTab('Frames')
  }

  if (tab === 'Turns') return <Turns exchange={exchange} onChoose={choose} />
  if (tab === 'Payload') return <Payload exchange={exchange} context={context} rows={rows ?? []} />
  if (!trace || !rows) return <p className="p-4 text-soft">Reading the log…</p>
  if (tab === 'Timeline') return <Timeline exchange={exchange} lanes={trace.lanes} />
  return (
    <Frames
      exchange={exchange}
      rows={rows}
      deciders={trace.deciders}
      choice={choice}
      onClear={() => setChoice(undefined)}
    />
  )
}

/** `position` is the number of the log's events that have been played. For a live conversation it is all of them. */
type Props = {
  id: string
  log: EntryLog
  position?: number
  context: PayloadContext
  /** The index of the exchange to show first. By default it is the last. */
  initial?: number
  onClose: () => void
}

export function Inspector({
  id,
  log,
  position,
  context,
  initial = Number.POSITIVE_INFINITY,
  onClose,
}: Props): ReactElement {
  const transcript = useTranscript(id)
  const trace = useTrace(log)
  const [tab, setTab] = useState<Tab>('Turns')
  const [chosen, setChosen] = useState(initial)
  const last = (transcript?.size ?? 0) - 1
  const index = Math.min(chosen, last)
  const exchange = transcript && itemAt(transcript, index)
  const go = (to: number): void => setChosen(to === last ? Number.POSITIVE_INFINITY : to)

  return (
    <aside
      aria-label="Inspector"
      className="flex shrink-0 flex-col border-line bg-side text-small max-lg:h-[52dvh] max-lg:border-t lg:w-[min(30rem,36vw)] lg:border-s"
    >
      <div className="flex h-12 shrink-0 items-stretch border-b border-line ps-2 pe-2.5">
        <Tabs tabs={TABS} tab={tab} onTab={setTab} panelId="inspector-panel" />
        <button
          type="button"
          aria-label="Close the inspector"
          className="icon-button ms-auto self-center"
          onClick={onClose}
        >
          <X />
        </button>
      </div>
      {last > 0 && (
        <div className="flex items-center gap-1 border-b border-line py-1 ps-4 pe-2.5 text-soft">
          <span className="grow truncate">
            <span className="text-ink tabular-nums">{`${index + 1} of ${last + 1}`}</span> ·{' '}
            {firstWords(exchange?.prompt?.text ?? '')}
          </span>
          <button
            type="button"
            aria-label="Previous exchange"
            className="icon-button disabled:opacity-40"
            disabled={index === 0}
            onClick={() => go(index - 1)}
          >
            <ChevronLeft />
          </button>
          <button
            type="button"
            aria-label="Next exchange"
            className="icon-button disabled:opacity-40"
            disabled={index === last}
            onClick={() => go(index + 1)}
          >
            <ChevronRight />
          </button>
        </div>
      )}
      {log.error && (
        <div className="p-4">
          <Notice level="error" text={log.error} />
        </div>
      )}
      <div id="inspector-panel" role="tabpanel" aria-label={tab} className="flex min-h-0 grow flex-col">
        {exchange ? (
          <Panel
            key={index}
            tab={tab}
            onTab={setTab}
            exchange={exchange}
            trace={trace.exchanges[index]}
            position={position}
            context={context}
          />
        ) : (
          <p className="p-4 text-soft">Nothing has happened yet.</p>
        )}
      </div>
    </aside>
  )
}
