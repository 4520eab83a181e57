import { printParseErrorCode, visit } from 'jsonc-parser'

/** Where `JSON.parse` gave up, which its own errors do not reliably say. `line` counts from 0. */
export function findJsonFault(text: string): { line: number; problem: string } {
  let first: { line: number; problem: string } | undefined
  const onError = (code: number, _offset: number, _length: number, line: number): void => {
    first ??= {
      line,
      problem: printParseErrorCode(code)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase(),
    }
  }
  try {
    visit(text, { onError }, { disallowComments: true })
  } catch {
    // The visitor recurses, so nesting can overflow its stack before it meets the fault.
  }
  return first ?? { line: 0, problem: 'it is nested too deeply' }
}
