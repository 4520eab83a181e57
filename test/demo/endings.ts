/** `says` is a phrase of the answer or, where there is none, of the notice. */
export type ExpectedEnding = { state: string | undefined; reason: string; says: string }

const final = (says: string): ExpectedEnding => ({ state: 'final', reason: 'no_tool_calls', says })

/** How each story's last exchange ends with its own replies, by the table in docs/answer.md. Model-labelled. */
export const ENDINGS: Record<string, ExpectedEnding> = {
  'the-point': final('looks up stock once for every item in the cart'),
  conversation: final('those keep their 24 hours'),
  'long-prose': final('I saved that plan'),

  find: final('Nothing else reads it'),
  'long-conversation': final('Batch 40 is clean'),

  reasoning: final('Schedule it in UTC'),
  'bug-fix': final('all 3 tests now pass'),
  'streaming-output': final('One link is broken'),
  'huge-output': final('5,996 of 6,000 rows would import'),
  'parallel-calls': final('lint fails on an unused import'),
  'thousand-calls': final('Three receipts have no currency'),

  'tool-views': final('The chart was right'),
  plan: final('The old column is gone'),
  'changed-files': final('now retries three times'),
  usage: final('Only the March outage'),
  maths: final('stay as they are'),
  diagrams: final('A refund never goes back'),

  'sub-agents': final('Use Tidewheel'),
  'failing-sub-agent': final('is under GPL-3.0'),
  'background-agent': final('the reviewer found no broken link'),
  skill: final('It would block new orders'),
  'hand-off': final('Invitations brought 240'),
  'forced-hand-off': final('I shortened the draft'),

  'approve-command': final('I deleted the three branches'),
  'approval-rules': final('the commit is pushed'),
  'approve-edit': final('the change is live on staging'),
  'nested-approval': final('14 accounts called it last week'),
  'reject-with-reason': final('I rebased your two commits'),
  'iteration-limit': final('Seed 4 makes it fail'),
  form: final('Take your ledger with you'),
  'url-request': final('from 10:00 and from 15:30'),

  'plain-answer': final('leaves your branch alone'),
  'no-finish-reason': final('port 4100'),
  'cut-off': { state: 'cut-off', reason: 'length', says: 'Restore into a new database' },
  refused: { state: 'refused', reason: 'refusal', says: 'reviews under invented names' },
  'stand-in': { state: 'stand-in', reason: 'tool_calls', says: 'one letter too many' },
  'unrun-call': final('Mostly dry and mild'),
  'reject-and-stop': { state: undefined, reason: 'tool_rejected', says: 'The request was turned down' },
  empty: { state: undefined, reason: 'no_tool_calls', says: 'ended without saying anything' },

  stopped: { state: 'interrupted', reason: 'cancelled', says: 'passes through five layers' },
  'dropped-stream': { state: 'interrupted', reason: 'disconnected', says: 'It is safe to delete' },
  'model-error': { state: 'interrupted', reason: 'rate_limited', says: 'the volume was full' },
  'server-refusal': { state: undefined, reason: 'http_401', says: 'it needs a valid token' },

  'silent-retry': final('every Sunday at 04:00'),
  fallback: final('Return 204 if clients retry'),
  compaction: final('The other 60 were uploads'),
  'cached-answer': final('Pass its path after two dashes'),

  'hook-blocks': final('now rounds to whole cents'),
  'hook-limit': final('now rounds to whole cents'),
  'hook-fails': final('now takes ten percent off'),
  silence: final('The image is built'),
  markdown: final('Then move the clients'),
  'sources-and-files': final('for invoices and six for receipts'),
  'unsafe-content': final('This ticket looks like phishing'),
  'other-scripts': final('更新后无法撤销'),
}

const withoutInput = { form: final('I have not written any notes'), 'url-request': final('I cannot see the calendar') }

/** Where a story ends otherwise in a protocol that is not its own. */
export const OTHER_ENDINGS: Record<string, Record<string, Partial<ExpectedEnding>>> = {
  'ag-ui': {
    'cut-off': { state: 'interrupted', reason: 'output_limit' },
    refused: final('reviews under invented names'),
  },
  'ai-sdk': { ...withoutInput, 'model-error': { reason: 'error' } },
  openai: {
    ...withoutInput,
    'reject-with-reason': final('I force-pushed'),
    'reject-and-stop': final('I deleted'),
  },
}
