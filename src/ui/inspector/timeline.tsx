import { type ReactElement, useSyncExternalStore } from 'react'
import { useChatView } from '../../chat/view'
import type { Exchange } from '../../transcript/model'
import { formatDuration } from '../format'
import { ScrollBox } from '../scroll-box'
import { type Busy, type Lanes, type Stretch, stretchesOf } from './lanes'
import { sessionNames } from './session-names'

/** Each kind has a height of its own, so that colour is not the only sign. */
const KINDS: Record<Busy, { label: string; fill: string; top: number; height: number }> = {
  model: { label: 'Model', fill: 'fill-accent', top: 0, height: 18 },
  tool: { label: 'Tools', fill: 'fill-agent-3', top: 4, height: 10 },
  person: { label: 'You', fill: 'fill-wait', top: 12, height: 6 },
  child: { label: 'Children', fill: 'fill-soft', top: 8, height: 2 },
}
const ORDER = Object.keys(KINDS) as Busy[]

function Bars({
  stretches,
  start,
  total,
  className,
}: {
  stretches: Stretch[]
  start: number
  total: number
  className: string
}): ReactElement {
  const outline = (busy: Busy): string => {
    const { top, height } = KINDS[busy]
    const own = stretches.filter((stretch) => stretch.busy === busy)
    return own.map(({ from, to }) => `M${from - start} ${top}H${to - start}v${height}H${from - start}z`).join('')
  }
  return (
    <svg aria-hidden viewBox={`0 0 ${total} 18`} preserveAspectRatio="none" className={className}>
      {ORDER.map((busy) => (
        <path key={busy} d={outline(busy)} className={KINDS[busy].fill} />
      ))}
    </svg>
  )
}

export function Timeline({ exchange, lanes }: { exchange: Exchange; lanes: Lanes }): ReactElement {
  const { clock } = useChatView()
  const ticking = useSyncExternalStore(clock.subscribe, clock.now)
  const start = exchange.startedAt
  const now = exchange.end?.at ?? ticking
  const total = now - start
  if (start <= 0 || total <= 0)
    return <p className="p-4 text-soft">No time that can be measured has passed in this exchange.</p>
  const sessions = [...sessionNames(exchange)].map(([id, name]) => ({
    id,
    name,
    stretches: stretchesOf(lanes.get(id) ?? [], now),
  }))

  return (
    <ScrollBox label="Timeline" className="space-y-6 p-4">
      <div className="grid grid-cols-[fit-content(30%)_1fr] items-center gap-x-3 gap-y-2.5">
        {sessions.map(({ id, name, stretches }) => [
          <span key={`name:${id}`} className="truncate font-medium">
            {name}
          </span>,
          <Bars
            key={id}
            stretches={stretches}
            start={start}
            total={total}
            className="h-4.5 w-full rounded-xs bg-line/40"
          />,
        ])}
        <div className="col-start-2 flex justify-between border-t border-line pt-1 text-xs text-soft tabular-nums">
          <span>0</span>
          <span>{formatDuration(total)}</span>
        </div>
      </div>
      <table className="w-full text-end tabular-nums">
        <thead className="text-xs text-soft">
          <tr className="*:pb-1.5 *:font-semibold">
            <th className="text-start">Session</th>
            {ORDER.map((busy) => (
              <th key={busy} className="text-end whitespace-nowrap">
                <Bars
                  stretches={[{ from: 0, to: 1, busy }]}
                  start={0}
                  total={1}
                  className="me-1.5 inline-block size-3 align-[-1px]"
                />
                {KINDS[busy].label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sessions.map(({ id, name, stretches }) => (
            <tr key={id} className="border-t border-line *:py-1.5">
              <th scope="row" className="text-start font-medium wrap-anywhere">
                {name}
              </th>
              {ORDER.map((busy) => {
                const ms = stretches.reduce((sum, it) => sum + (it.busy === busy ? it.to - it.from : 0), 0)
                return <td key={busy}>{ms > 0 ? formatDuration(ms) : <span className="text-soft">–</span>}</td>
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="text-xs text-soft">
        “You” is time spent waiting for a reply to an ask. “Children” is time spent waiting for another lane.
      </p>
    </ScrollBox>
  )
}
