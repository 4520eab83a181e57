// oxlint-disable-next-line no-control-regex -- terminal escapes are what it removes
const ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g

/** Removes colour codes and the other sequences that command a terminal. */
export function withoutEscapes(text: string): string {
  return text.replace(ESCAPES, '')
}
