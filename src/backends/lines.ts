/** Some Windows tools turn CRLF into CR CR LF, which is still one line ending. */
const LINE_ENDING = /\r{0,2}\n|\r/

export type LineSplitter = { push(text: string): string[]; flush(): string[] }

/** Splits text that arrives in pieces. A long line is scanned once, however many pieces it spans. */
export function createLineSplitter(): LineSplitter {
  let line = ''
  let returns = ''
  function split(text: string): string[] {
    const lines = text.split(LINE_ENDING)
    lines[0] = line + lines[0]
    line = lines.pop() ?? ''
    return lines
  }
  return {
    push(piece) {
      const text = returns + piece
      // A trailing CR may be the start of a longer ending, so it waits for the next piece.
      const held = text.endsWith('\r\r') ? 2 : Number(text.endsWith('\r'))
      returns = text.slice(text.length - held)
      return split(text.slice(0, text.length - held))
    },
    flush: () => [...split(returns), line],
  }
}
