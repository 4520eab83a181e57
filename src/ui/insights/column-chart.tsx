import { type ReactElement, useId } from 'react'
import { Pattern, type Series } from './series'

/** `values` has one for each series. `undefined` is a figure that nobody reported. */
export type Column = { tick: string; name: string; values: (number | undefined)[] }

type Props = {
  label: string
  series: Series[]
  columns: Column[]
  format: (value?: number) => string
  formatAxis: (value: number) => string
  /** The least distance between two lines of the grid. */
  minStep: number
  maxTicks: number
}

const HEIGHT = 150

const heightOf = (values: Column['values']): number => values.reduce<number>((sum, value) => sum + (value ?? 0), 0)

function gridUpTo(highest: number, minStep: number): number[] {
  const rough = Math.max(highest / 4, minStep)
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10)
  return Array.from({ length: Math.max(1, Math.ceil(highest / step)) + 1 }, (_, index) => index * step)
}

/** Widths are percentages and heights are pixels, so it fits any width without measuring or stretching its text. */
export function ColumnChart({ label, series, columns, format, formatAxis, minStep, maxTicks }: Props): ReactElement {
  const id = useId()
  const grid = gridUpTo(Math.max(...columns.map(({ values }) => heightOf(values))), minStep)
  const y = (value: number): number => HEIGHT * (1 - value / (grid.at(-1) ?? 1))
  const slot = 100 / columns.length
  const width = Math.min(slot * 0.72, 9)
  const tickEvery = Math.ceil(columns.length / maxTicks)

  function draw({ tick, name, values }: Column, index: number): ReactElement {
    const middle = slot * (index + 0.5)
    const isUnknown = values.every((value) => value === undefined)
    return (
      <g key={name} className="group">
        <title>{[name, ...series.map((one, at) => `${one.label}: ${format(values[at])}`)].join('\n')}</title>
        <rect
          x={`${slot * index}%`}
          width={`${slot}%`}
          height={HEIGHT}
          className="fill-transparent group-hover:fill-ink/5"
        />
        {series.map((one, at) => {
          const top = y(heightOf(values.slice(0, at + 1)))
          const box = { x: `${middle - width / 2}%`, width: `${width}%`, y: top, height: HEIGHT - y(values[at] ?? 0) }
          return box.height > 0 && <rect key={one.label} {...box} fill={`url(#${id}${at})`} />
        })}
        {isUnknown && (
          <text x={`${middle}%`} y={HEIGHT - 4} textAnchor="middle">
            ?
          </text>
        )}
        {index % tickEvery === Math.floor((tickEvery - 1) / 2) && (
          <text x={`${middle}%`} y={HEIGHT + 17} textAnchor="middle">
            {tick}
          </text>
        )}
      </g>
    )
  }

  return (
    <div className="ps-11 pe-1 pt-2">
      <svg
        role="img"
        aria-label={label}
        height={HEIGHT + 22}
        className="w-full overflow-visible fill-soft text-[11px] tabular-nums"
      >
        {series.map((one, at) => (
          <Pattern key={one.label} id={`${id}${at}`} series={one} />
        ))}
        {grid.map((value) => (
          <g key={value}>
            <line x2="100%" y1={y(value)} y2={y(value)} className="stroke-line" />
            <text x="-8" y={y(value) + 4} textAnchor="end">
              {formatAxis(value)}
            </text>
          </g>
        ))}
        {columns.map(draw)}
      </svg>
    </div>
  )
}
