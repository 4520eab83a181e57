import type { ReactElement } from 'react'
import type { Bucket, Durations, EndingKind, Insights, Measure } from '../../engine/api/audit-contract'
import { ChartCard } from './chart-card'
import { type Column, ColumnChart } from './column-chart'
import { bucketNames, compact, coverage, dollars, whole } from './figures'
import { ENDINGS, type Series, SeriesName } from './series'

type Props = { insights: Insights }

const INPUT: Series = { label: 'Input', colour: 'fill-agent-3', texture: 'solid' }
const OUTPUT: Series = { label: 'Output', colour: 'fill-agent-1', texture: 'rising' }
const COST: Series = { label: 'Cost', colour: 'fill-agent-4', texture: 'solid' }
const EXCHANGES: Series = { label: 'Exchanges', colour: 'fill-accent', texture: 'solid' }
const COUNTS = { format: whole, formatAxis: compact, minStep: 1 }

const columnsOf = ({ buckets, unit }: Insights, pick: (bucket: Bucket) => Column['values']): Column[] =>
  buckets.map((bucket) => ({ ...bucketNames(bucket.start, unit), values: pick(bucket) }))

const rowsOf = ({ buckets, unit }: Insights, pick: (bucket: Bucket) => string[]): string[][] =>
  buckets
    .filter(({ exchanges }) => exchanges > 0)
    .map((bucket) => [bucketNames(bucket.start, unit).name, ...pick(bucket)])

/** With no exchange nothing was spent, which is not the same as unknown. */
const spent = ({ exchanges }: Bucket, { sum }: Measure): number | undefined => (exchanges === 0 ? 0 : sum)

const share = ({ exchanges }: Bucket, { covered }: Measure): string => `${whole(covered)} of ${whole(exchanges)}`

function Legend({ items }: { items: [Series, string][] }): ReactElement {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
      {items.map(([series, figure]) => (
        <li key={series.label} className="flex items-center gap-1.5">
          <SeriesName series={series} /> <span className="text-soft tabular-nums">{figure}</span>
        </li>
      ))}
    </ul>
  )
}

function Unreported({ what }: { what: string }): ReactElement {
  return <p className="m-auto py-10 text-small text-soft">No exchange here reported its {what}.</p>
}

export function EndingsChart({ insights }: Props): ReactElement {
  const { totals, unit } = insights
  const kinds = (Object.keys(ENDINGS) as EndingKind[]).filter((kind) => totals.endings[kind])
  const series = kinds.map((kind) => ENDINGS[kind])
  const counts = (bucket: Bucket): number[] => kinds.map((kind) => bucket.endings[kind] ?? 0)
  const head = ['When', ...series.map(({ label }) => label), 'All']
  const rows = rowsOf(insights, (bucket) => [...counts(bucket), bucket.exchanges].map(whole))
  return (
    <ChartCard wide title="How exchanges end" note={`Exchanges by ${unit}`} table={{ head, rows }}>
      <ColumnChart
        label={`Endings by ${unit}`}
        series={series}
        columns={columnsOf(insights, counts)}
        maxTicks={5}
        {...COUNTS}
      />
      <Legend items={kinds.map((kind) => [ENDINGS[kind], whole(totals.endings[kind])])} />
    </ChartCard>
  )
}

export function TokensChart({ insights }: Props): ReactElement {
  const { inputTokens, outputTokens, exchanges } = insights.totals
  const covered = Math.max(inputTokens.covered, outputTokens.covered)
  const columns = columnsOf(insights, (bucket) => [
    spent(bucket, bucket.inputTokens),
    spent(bucket, bucket.outputTokens),
  ])
  const rows = rowsOf(insights, (bucket) =>
    [bucket.inputTokens, bucket.outputTokens].flatMap((measure) => [whole(measure.sum), share(bucket, measure)]),
  )
  const head = ['When', 'Input', 'Input covers', 'Output', 'Output covers']
  return (
    <ChartCard title="Tokens" note={coverage(covered, exchanges)} table={{ head, rows }}>
      {covered === 0 ? (
        <Unreported what="tokens" />
      ) : (
        <>
          <ColumnChart
            label={`Tokens by ${insights.unit}`}
            series={[INPUT, OUTPUT]}
            columns={columns}
            maxTicks={4}
            {...COUNTS}
          />
          <Legend
            items={[
              [INPUT, compact(inputTokens.sum)],
              [OUTPUT, compact(outputTokens.sum)],
            ]}
          />
        </>
      )}
    </ChartCard>
  )
}

export function CostChart({ insights }: Props): ReactElement {
  const { cost, exchanges, partlyPriced } = insights.totals
  const columns = columnsOf(insights, (bucket) => [spent(bucket, bucket.cost)])
  const rows = rowsOf(insights, (bucket) => [
    dollars(bucket.cost.sum, bucket.partlyPriced > 0),
    share(bucket, bucket.cost),
  ])
  const formatAxis = (value: number): string => (value < 1 ? dollars(value) : `$${compact(value)}`)
  return (
    <ChartCard
      title="Cost"
      note={coverage(cost.covered, exchanges, partlyPriced)}
      table={{ head: ['When', 'Cost', 'Covers'], rows }}
    >
      {cost.sum === undefined ? (
        <Unreported what="cost" />
      ) : (
        <>
          <ColumnChart
            label={`Cost by ${insights.unit}`}
            series={[COST]}
            columns={columns}
            maxTicks={4}
            minStep={0.01}
            format={dollars}
            formatAxis={formatAxis}
          />
          {cost.covered < exchanges && (
            <p className="text-xs text-soft">Unreported cost is left out, so the true sum may be higher.</p>
          )}
        </>
      )}
    </ChartCard>
  )
}

function bandsOf({ bands }: Durations): Column[] {
  const short = (ms = 0): string => (ms < 60_000 ? `${ms / 1000}s` : `${ms / 60_000}m`)
  return bands.map(({ belowMs, exchanges }, index) => {
    const from = short(bands[index - 1]?.belowMs)
    const names = belowMs
      ? { tick: `<${short(belowMs)}`, name: `${from} to ${short(belowMs)}` }
      : { tick: `${from}+`, name: `${from} or more` }
    return { ...names, values: [exchanges] }
  })
}

export function DurationChart({ insights: { durations, totals } }: Props): ReactElement {
  const columns = bandsOf(durations)
  const table = { head: ['Duration', 'Exchanges'], rows: columns.map(({ name, values }) => [name, whole(values[0])]) }
  return (
    <ChartCard title="Duration" note={coverage(durations.covered, totals.exchanges)} table={table}>
      {durations.covered === 0 ? (
        <Unreported what="duration" />
      ) : (
        <ColumnChart
          label="Exchanges by duration"
          series={[EXCHANGES]}
          columns={columns}
          maxTicks={columns.length}
          {...COUNTS}
        />
      )}
    </ChartCard>
  )
}
