import type { MockProtocol } from './create-mock'

const everyOther = (text: string): Partial<Record<MockProtocol, string>> => ({
  'ag-ui': text,
  'ai-sdk': text,
  openai: text,
})
const UNASKED = 'It has no approvals, so the server runs the call without asking.'
const NO_INPUT = 'It cannot ask for input, so the agent goes on without any.'
const NO_LIMIT = 'It cannot ask whether to go on, so the agent just does.'
const NO_RESULTS = 'It carries no results, so only the calls show.'
const NO_STATUS = 'It carries no exit status, so a failed command looks like any other.'
const NO_ATTACHMENTS = 'It has no place for sources or files, so only the text arrives.'

/** For each thing that a scenario can hold, the protocols that cannot express it, and what the mock does instead. */
const LIMITS = {
  'sub-agents': { openai: 'It has no sub-agents, so only the calls that start them show.' },
  background: everyOther('It has no stored history, so the background work is never seen.'),
  'hand-off': everyOther('It has no hand-offs, so the second agent speaks as the first.'),
  approval: { openai: UNASKED },
  'nested-approval': { 'ai-sdk': 'Its sub-agents cannot ask, so the call runs without approval.', openai: UNASKED },
  form: { 'ai-sdk': NO_INPUT, openai: NO_INPUT },
  url: {
    'ag-ui': 'It has no request to open a page, so the address comes in a plain question.',
    'ai-sdk': NO_INPUT,
    openai: NO_INPUT,
  },
  'iteration-limit': { 'ai-sdk': NO_LIMIT, openai: NO_LIMIT },
  results: { openai: NO_RESULTS },
  'failed-call': { 'ag-ui': 'Its results have no error flag, so the failed call counts as done.', openai: NO_RESULTS },
  'exit-status': { 'ag-ui': NO_STATUS, 'ai-sdk': NO_STATUS, openai: NO_RESULTS },
  'live-output': { ...everyOther('The output arrives whole, when the call ends.'), openai: NO_RESULTS },
  'output-limit': { 'ag-ui': 'It has no finish reasons, so the limit arrives as an error.' },
  refusal: { 'ag-ui': 'It has no finish reasons, so a refusal looks like any answer.' },
  retry: {
    ...everyOther('It cannot take text back, so the server sends only the attempt that works.'),
    'ai-sdk': 'It takes the false start back with a reset, and gives no reason.',
  },
  compaction: everyOther('It does not report compaction.'),
  plan: everyOther('It has no plans, so the todo list shows only as calls.'),
  images: { ...everyOther('Its results are text, so the image is left out.'), openai: NO_RESULTS },
  cache: everyOther('It has no stored history, so the cached text is streamed in one piece.'),
  'unrun-call': { 'docker-agent': 'It leaves no call to the client, so the server reports this one as failed.' },
  attachments: { 'docker-agent': NO_ATTACHMENTS, 'ag-ui': NO_ATTACHMENTS, openai: NO_ATTACHMENTS },
} satisfies Record<string, Partial<Record<MockProtocol, string>>>

export type Topic = keyof typeof LIMITS

export function limitOf(topic: Topic | undefined, protocol: MockProtocol): string | undefined {
  const limits: Partial<Record<MockProtocol, string>> = topic ? LIMITS[topic] : {}
  return limits[protocol]
}
