import type { LogRecord } from './log-format'
import { LineReader } from './log-lines'
import { logPath } from './paths'
import { linesIn, type Store } from './store'

const LINES_A_TASK = 3000

/** How a stored log ends. `isTorn` means without its last newline. */
export type LogEnd = { end: number; isTorn: boolean }

/** One line after the header. It has no `record` if it is blank, damaged or of an unknown type. */
export type LogLine = { text: string; number: number; record?: LogRecord; isDamaged?: true }

/** Reads a log a piece at a time, so that a long one holds up no run and no page. */
export class LogReader implements LogEnd {
  /** Absent if there is no such log. */
  firstLine?: string
  end = 0
  isTorn = false
  private number = 0
  private readonly lines = new LineReader()
  private readonly store: Pick<Store, 'readText'>
  private readonly path: string

  constructor(store: Pick<Store, 'readText'>, id: string, path = logPath(id)) {
    this.store = store
    this.path = path
  }

  /** Gives the lines that have been added since the last call. */
  async *read(): AsyncGenerator<LogLine[]> {
    for await (const { text, end } of this.store.readText(this.path, this.end)) {
      const lines = linesIn(text)
      if (this.end === 0) [this.firstLine, this.number] = [lines.shift(), 1]
      ;[this.end, this.isTorn] = [end, !text.endsWith('\n')]
      for (let start = 0; start < lines.length; start += LINES_A_TASK) {
        if (start > 0) await new Promise((resolve) => setTimeout(resolve))
        yield lines.slice(start, start + LINES_A_TASK).map((line) => this.parse(line))
      }
    }
  }

  private parse(text: string): LogLine {
    const number = ++this.number
    try {
      return { text, number, record: this.lines.read(text) }
    } catch {
      return { text, number, isDamaged: true }
    }
  }
}
