export type Fault = { line: number; message: string }

/** Thrown at the end of a source, once all of it that can be read has been. */
export class ReadError extends Error {
  override readonly name = 'ReadError'
  readonly faults: readonly Fault[]

  constructor(faults: readonly [Fault, ...Fault[]]) {
    const [{ line, message }, ...others] = faults
    super(`Line ${line}: ${message}${others.length > 0 ? ` (and ${others.length} more)` : ''}`)
    this.faults = faults
  }
}
