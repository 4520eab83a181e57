type Fields = Record<string, string | number | undefined>

/** Writes one line of JSON to standard error. No field may hold what a person, an agent or a tool has written. */
export function log(level: 'info' | 'warning' | 'error', event: string, fields: Fields = {}): void {
  process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`)
}

/** An error's message can quote the data that caused it, so only its kind is logged. */
export function kindOf(error: unknown): string {
  const { code, name } = Object(error) as { code?: unknown; name?: unknown }
  return typeof code === 'string' ? code : typeof name === 'string' ? name : 'unknown'
}
