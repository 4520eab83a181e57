import type { ExchangeRow, Insights } from '../api/audit-contract'
import type { Place } from './digest'
import { digestOf, fieldsOf, withVerdict } from './digest'
import type { AuditReader } from './store'

const PAGE_SIZE = 25
const PROMPT_LENGTH = 200

type Candidate = Place & { time: number }

/** One page of exchanges, the latest first. It keeps only the positions of the records up to that page. */
export class LatestPage {
  readonly #page: number
  #kept: Candidate[] = []
  #count = 0

  constructor(page: number) {
    this.#page = page
  }

  add({ line, start, length }: Place, time: number): void {
    this.#count++
    if (this.#kept.push({ line, start, length, time }) > 2 * this.#page * PAGE_SIZE + 500) this.#prune()
  }

  /** A page past the end gives the last one. */
  async read(audit: AuditReader, blocked: ReadonlySet<string>): Promise<Insights['list']> {
    this.#prune()
    const pages = Math.max(1, Math.ceil(this.#count / PAGE_SIZE))
    const page = Math.min(this.#page, pages)
    const rows = await Promise.all(
      this.#kept.slice((page - 1) * PAGE_SIZE).map((place) => rowAt(audit, place, blocked)),
    )
    return { count: this.#count, page, pages, rows: rows.filter((row) => row !== undefined) }
  }

  #prune(): void {
    this.#kept = this.#kept.sort((a, b) => b.time - a.time || b.line - a.line).slice(0, this.#page * PAGE_SIZE)
  }
}

async function rowAt(audit: AuditReader, place: Place, blocked: ReadonlySet<string>): Promise<ExchangeRow | undefined> {
  const fields = fieldsOf(await audit.textAt(place))
  const digest = digestOf(fields)
  if (!digest) return undefined
  const { tools, outcomes, deciders, ...row } = withVerdict(digest, blocked)
  const prompt = typeof fields.prompt === 'string' ? fields.prompt.trim().slice(0, PROMPT_LENGTH) : undefined
  return { ...row, line: place.line, prompt, ...(fields.erased === true && { erased: true }) }
}
