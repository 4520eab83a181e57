/** A window title, or a colour or cursor code. JSON never holds a raw escape character, so no message can lose one. */
// oxlint-disable-next-line no-control-regex -- these are the characters to remove
const ESCAPES = /\u001b\][^\u0007\u001b]*(\u0007|\u001b\\)|\u001b\[[0-?]*[ -/]*[@-~]/g

/** Some agents, and some shells' start-up files, print terminal codes on the line of a message. */
export function withoutEscapes(output: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  let held: Uint8Array[] = []
  function release(next: TransformStreamDefaultController<Uint8Array>): void {
    const lines = Buffer.concat(held)
    held = []
    next.enqueue(lines.includes(0x1b) ? Buffer.from(lines.toString().replace(ESCAPES, '')) : lines)
  }
  return output.pipeThrough(
    new TransformStream({
      transform(piece, next) {
        const end = piece.lastIndexOf(0x0a) + 1
        if (end > 0) {
          held.push(piece.subarray(0, end))
          release(next)
        }
        held.push(piece.subarray(end))
      },
      flush: release,
    }),
  )
}
