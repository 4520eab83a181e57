export type EndingKind =
  'answered' | 'blocked' | 'no_answer' | 'cut_off' | 'refused' | 'rejected' | 'stopped' | 'failed'

/** `sum` is absent when no exchange reported the figure. `covered` is how many did. */
export type Measure = { sum?: number; covered: number }

export type Totals = {
  exchanges: number
  endings: Partial<Record<EndingKind, number>>
  inputTokens: Measure
  outputTokens: Measure
  cost: Measure
  /** Exchanges whose cost is in the sum, but is not their whole cost. They do not count as covered. */
  partlyPriced: number
}

export type Unit = 'day' | 'week' | 'month' | 'year'

/** `start` is the first day, as YYYY-MM-DD. */
export type Bucket = Totals & { start: string }

export type Durations = {
  covered: number
  median?: number
  p95?: number
  /** The last band has no upper end. */
  bands: { belowMs?: number; exchanges: number }[]
}

/** `asked` counts the calls that no rule, hook or standing approval settled. */
export type ToolCount = { name: string; calls: number; error: number; rejected: number; asked: number }

export type ExchangeRow = {
  line: number
  time: number
  exchangeId: string
  backend: string
  agent?: string
  person?: string
  ending: EndingKind
  prompt?: string
  /** The conversation was deleted, and the record has only its figures. */
  erased?: true
  durationMs?: number
  inputTokens?: number
  outputTokens?: number
  cost?: number
  isCostPartial?: true
}

export type Insights = {
  /** These four describe the whole audit, whatever the filter. */
  recorded: number
  backends: string[]
  agents: string[]
  damaged: { count: number; firstLines: number[] }
  /** On a team server: everyone in the audit, each with the sums that the filter covers. */
  people?: (Totals & { person: string })[]
  totals: Totals
  unit: Unit
  buckets: Bucket[]
  durations: Durations
  tools: ToolCount[]
  list: { count: number; page: number; pages: number; rows: ExchangeRow[] }
}

export type ExportFormat = 'jsonl' | 'csv'
