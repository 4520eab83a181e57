import type { ReactElement } from 'react'
import { useChatView, useIsPartlyLoaded, useLastExchange } from '../../chat/view'
import { toArray } from '../../transcript/list'
import { type Context, EMPTY_TRANSCRIPT, type Exchange, type Spend } from '../../transcript/model'
import { sumOf } from '../../transcript/reduce-usage'
import { AgentName } from '../agent-name'
import { firstWords, formatCount, formatTokens } from '../format'
import { compact, NEARLY_FULL, percentOf } from './figures'
import { type SpendRow, SpendTable } from './spend-table'

function describe({ tokens, limit }: Context): string {
  if (tokens === undefined) return 'Just compacted'
  return limit ? `${compact(tokens)} of ${formatTokens(limit)}` : formatTokens(tokens)
}

function ContextUse({ context, exchanges }: { context: Context; exchanges: Exchange[] }): ReactElement {
  const percent = percentOf(context)
  const compactions = exchanges.reduce((sum, { tally }) => sum + tally.compactions, 0)
  const latest = exchanges.findLast(({ tally }) => tally.compactions > 0)
  return (
    <div className="grid gap-1.5 text-small">
      <p className="flex justify-between gap-2 tabular-nums">
        <span className="font-medium">Context</span> {describe(context)}
      </p>
      {percent !== undefined && (
        <div
          role="meter"
          aria-label="Context"
          aria-valuenow={percent}
          className="h-1.5 overflow-hidden rounded-full bg-line"
        >
          <div
            className={`h-full min-w-1 ${percent >= NEARLY_FULL ? 'bg-wait' : 'bg-accent'}`}
            style={{ width: `${percent}%` }}
          />
        </div>
      )}
      {latest && (
        <p className="text-xs text-soft">
          Compacted {compactions === 1 ? 'once,' : `${formatCount(compactions, 'time')}, last`} in exchange{' '}
          {latest.index + 1}.
        </p>
      )}
    </div>
  )
}

function rowOf({ index, prompt, tally }: Exchange): SpendRow {
  const label = (
    <>
      <span className="me-1 text-soft">{index + 1}</span> <bdi>{firstWords(prompt?.text ?? '')}</bdi>
      {tally.compactions > 0 && <span className="block text-xs text-soft"> context compacted</span>}
    </>
  )
  return { key: index, label, spend: sumOf([...tally.spent.values()]) }
}

export function UsageReport({ id }: { id: string }): ReactElement {
  // The report subscribes to these two values and only reads the rest, so that a delta does not draw the tables again.
  const context = useLastExchange(id, (exchange) => exchange.context)
  useLastExchange(id, ({ tally }) => tally.spent)
  const isPartlyLoaded = useIsPartlyLoaded(id)
  const exchanges = toArray(useChatView().store.getState().transcripts.get(id)?.transcript ?? EMPTY_TRANSCRIPT)
  if (isPartlyLoaded) return <p className="text-small text-soft">Still reading the earlier exchanges…</p>
  const agents = new Map<string, Spend>()
  for (const [agent, spend] of exchanges.flatMap(({ tally }) => [...tally.spent])) {
    agents.set(agent, sumOf([agents.get(agent), spend]))
  }
  const total = sumOf([...agents.values()])
  const byAgent = [...agents].map(([key, spend]) => ({
    key,
    spend,
    label: key ? <AgentName name={key} /> : 'The agent',
  }))

  return (
    <>
      {context && <ContextUse context={context} exchanges={exchanges} />}
      {agents.size === 0 ? (
        <p className="text-small text-soft">The backend has reported no tokens spent and no cost.</p>
      ) : (
        <>
          <SpendTable by="Agent" rows={byAgent} total={agents.size > 1 ? total : undefined} />
          <SpendTable by="Exchange" rows={exchanges.map(rowOf).reverse()} />
        </>
      )}
      {total.unpriced > 0 && (
        <p className="text-xs text-soft">
          The backend gave no price for {formatTokens(total.unpriced)}. They may still be billed.
        </p>
      )}
    </>
  )
}
