/** Each limit is far above real use. docs/safety.md says what happens when one is exceeded. */
export const LIMITS = {
  frameMB: 32,
  /** The raw frames that one run keeps for the inspector. */
  framesMB: 8,
  requestMB: 16,
  documentMB: 256,
  replayMB: 512,
  sessionDepth: 64,
  jsonDepth: 128,
  approvalsByRule: 100,
} as const

export const TOO_LARGE = `The message is larger than ${LIMITS.requestMB} MB. Shorten it, or put the text in a file that the agent can read.`

/** How long a delete can be undone. */
export const UNDO_MS = 10 * 60_000

export const MB = 2 ** 20

/** A quick test, which spares most texts the scan for their depth. */
function hasManyBrackets(text: string): boolean {
  let count = 0
  for (const bracket of '{[')
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1))
      if (++count > LIMITS.jsonDepth) return true
  return false
}

/** `JSON.parse` accepts any depth, but code that walks or prints the result can overflow the stack. Throws past the limit. */
export function parseJson(text: string, extraDepth = 0): unknown {
  if (hasManyBrackets(text)) {
    let depth = 0
    let quoted = false
    for (let at = 0; at < text.length; at++) {
      const mark = text[at]
      if (mark === '"') quoted = !quoted
      else if (quoted) at += Number(mark === '\\')
      else if (mark === '}' || mark === ']') depth--
      else if ((mark === '{' || mark === '[') && ++depth > LIMITS.jsonDepth + extraDepth) {
        throw new RangeError(`its JSON is nested more than ${LIMITS.jsonDepth} deep`)
      }
    }
  }
  return JSON.parse(text)
}
