import type { Credentials } from '../credentials'
import { UsageError } from '../terminal'

export type Table = Record<string, unknown>

/** Where in the file: the `index` of a table in a `list`, which is `hooks` unless it is named, or none for the top level. */
export type Place = { list?: 'hooks' | 'backends' | 'mcp_servers'; index?: number; key?: string }

/** One file being read. It knows where things are, for its errors and warnings. */
export class Reading {
  readonly path: string
  readonly credentials: Credentials
  readonly warnings: string[] = []
  private readonly lines: string[]

  constructor(path: string, text: string, credentials: Credentials) {
    this.path = path
    this.credentials = credentials
    this.lines = text.split('\n')
  }

  /** The parser keeps no positions, so a line is looked up by its key, and left out if the layout is unusual. */
  private where({ list = 'hooks', index, key }: Place): string {
    const heads = this.lines.flatMap((line, at) => (/^\s*\[\[/.test(line) ? at : []))
    const starts = heads.filter((at) => this.lines[at]?.match(/\w+/)?.[0] === list)
    const from = index === undefined ? 0 : starts[index]
    const to = index === undefined ? undefined : heads.find((at) => at > (from ?? 0))
    const names = (line: string): boolean =>
      /^[\s["']*(?:(?:hooks|backends)\.)?([\w-]+)["'\s]*[=.\]]/.exec(line)?.[1] === key
    const found = from === undefined || key === undefined ? -1 : this.lines.slice(from, to).findIndex(names)
    const line = from === undefined || (found < 0 && index === undefined) ? '' : `:${from + Math.max(0, found) + 1}`
    return `${this.path}${line}${index === undefined ? '' : `: ${list.slice(0, -1)} ${index + 1}`}`
  }

  fail(place: Place, problem: string): never {
    throw new UsageError(`${this.where(place)}: ${problem}`)
  }

  warn(place: Place, problem: string): void {
    this.warnings.push(`${this.where(place)}: ${problem}`)
  }
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date)
}

export function readMaxBlocks(reading: Reading, table: Table, index: number | undefined, fallback: number): number {
  const { max_blocks: value = fallback } = table
  if (Number.isInteger(value) && (value as number) >= 0) return value as number
  return reading.fail({ index, key: 'max_blocks' }, '"max_blocks" must be a whole number, 0 or more.')
}
