// Limits that several agents share. `why` goes in the docs, and the other fields replace those of the first exchange.

export const CUT_LOOKS_FINAL = {
  why: 'The output limit is sent as a normal end, so a cut answer looks final.',
  expected: { state: 'final', reason: 'no_tool_calls' },
}

export const hiddenCause = (cause) => ({
  why: `The server hides the cause, and sends only "${cause}"`,
  expected: { cause },
})

/** The exchange ends on the call, so the text before the call stands in for an answer. */
export const endsOnCall = (why, expected) => ({
  why,
  turns: ([first]) => [first],
  expected: { state: 'stand-in', reason: 'tool_calls', answer: 'That needs your approval.', ...expected },
})

export const REJECTION_ENDS_RUN = endsOnCall('The agent stops at a rejection, and gives no answer.')
