import type { ReactElement } from 'react'
import type { ToolCount } from '../../engine/api/audit-contract'
import { ChartCard } from './chart-card'
import { whole } from './figures'

const SHOWN = 6
const RANKINGS = {
  calls: { title: 'Most used tools', colour: 'fill-accent', outcome: '', none: 'No tool was called.' },
  error: { title: 'Most failed tools', colour: 'fill-bad', outcome: 'error', none: 'No call failed.' },
  asked: { title: 'Most asked about', colour: 'fill-wait', outcome: '', none: 'No call waited for a person.' },
  rejected: {
    title: 'Most rejected tools',
    colour: 'fill-agent-1',
    outcome: 'rejected',
    none: 'No call was rejected.',
  },
}

type Props = { tools: ToolCount[]; by: keyof typeof RANKINGS; onPick: (tool: string, outcome: string) => void }

export function ToolsChart({ tools, by, onPick }: Props): ReactElement {
  const { title, colour, outcome, none } = RANKINGS[by]
  const ranked = tools.filter((tool) => tool[by] > 0).sort((a, b) => b[by] - a[by])
  const most = ranked[0]?.[by] ?? 1
  const rows = ranked.map(({ name, calls, error, rejected, asked }) => [
    name,
    ...[calls, error, rejected, asked].map(whole),
  ])
  return (
    <ChartCard
      title={title}
      note="Calls. Pick a tool to list its exchanges."
      table={{ head: ['Tool', 'Calls', 'Failed', 'Rejected', 'Asked'], rows }}
    >
      {ranked.length === 0 ? (
        <p className="m-auto py-6 text-small text-soft">{none}</p>
      ) : (
        <ol className="-mx-1.5">
          {ranked.slice(0, SHOWN).map((tool) => (
            <li key={tool.name}>
              <button
                type="button"
                onClick={() => onPick(tool.name, outcome)}
                className="grid w-full grid-cols-[minmax(0,2fr)_minmax(0,2fr)_3.5rem] items-center gap-2.5 rounded-md p-1.5 text-start hover:bg-shade"
              >
                <span title={tool.name} className="truncate font-mono text-code">
                  {tool.name}
                </span>
                <svg aria-hidden="true" className="h-2 w-full">
                  <rect width={`${Math.max(1, (100 * tool[by]) / most)}%`} height="8" rx="2" className={colour} />
                </svg>
                <span className="text-end text-small tabular-nums">{whole(tool[by])}</span>
              </button>
            </li>
          ))}
        </ol>
      )}
    </ChartCard>
  )
}
