/** A problem with the command line or the machine that a person can fix. Only its message is shown. */
export class UsageError extends Error {}

/** Shows control characters as their pictures, so that a model's text cannot command the terminal. */
export function escapeControlChars(text: string): string {
  return text.replace(/(?![\n\t]|\r\n)\p{Cc}/gu, (mark) => {
    const code = mark.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd'
  })
}

/** Standard output carries only results, so everything else goes here. */
export function tell(message: string): void {
  process.stderr.write(`${escapeControlChars(message)}\n`)
}
