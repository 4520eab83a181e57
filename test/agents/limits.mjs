// Limits that several agents share. `why` goes in the docs, and `expected` replaces parts of the right result.

export const CUT_LOOKS_FINAL = {
  why: 'The output limit is sent as a normal end, so a cut answer looks final.',
  expected: { state: 'final', reason: 'no_tool_calls' },
}
