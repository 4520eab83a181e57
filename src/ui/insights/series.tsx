import { type ReactElement, useId } from 'react'
import type { EndingKind } from '../../engine/api/audit-contract'

const TEXTURES = {
  solid: '',
  rising: 'M-1 1l2-2M0 6l6-6M5 7l2-2',
  falling: 'M-1 5l2 2M0 0l6 6M5-1l2 2',
  level: 'M0 3h6',
  upright: 'M3 0v6',
  dotted: 'M2.2 3h1.6',
  squared: 'M0 3h6M3 0v6',
  crossed: 'M0 0l6 6M0 6l6-6',
}

/** Each series of a chart has a texture of its own, so that it can be told apart without colour. */
export type Series = { label: string; colour: string; texture: keyof typeof TEXTURES }

export const ENDINGS: Record<EndingKind, Series> = {
  answered: { label: 'Answered', colour: 'fill-accent', texture: 'solid' },
  blocked: { label: 'Blocked', colour: 'fill-wait', texture: 'squared' },
  no_answer: { label: 'No answer', colour: 'fill-agent-3', texture: 'dotted' },
  cut_off: { label: 'Cut off', colour: 'fill-wait', texture: 'rising' },
  refused: { label: 'Refused', colour: 'fill-agent-2', texture: 'upright' },
  rejected: { label: 'Rejected', colour: 'fill-agent-1', texture: 'falling' },
  stopped: { label: 'Stopped', colour: 'fill-soft', texture: 'level' },
  failed: { label: 'Failed', colour: 'fill-bad', texture: 'crossed' },
}

export function Pattern({ id, series }: { id: string; series: Series }): ReactElement {
  return (
    <pattern id={id} width="6" height="6" patternUnits="userSpaceOnUse">
      <rect width="6" height="6" className={series.colour} />
      <path d={TEXTURES[series.texture]} className="stroke-card/60" />
    </pattern>
  )
}

export function SeriesName({ series }: { series: Series }): ReactElement {
  const id = useId()
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <svg aria-hidden="true" className="size-3 shrink-0">
        <Pattern id={id} series={series} />
        <rect width="12" height="12" rx="2" fill={`url(#${id})`} />
      </svg>
      {series.label}
    </span>
  )
}
