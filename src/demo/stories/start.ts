import { editFile, readFile, searchFiles, shell, transfer, writeFile } from '../../mock/scenarios/calls'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const releases = transfer('researcher', 'Find what shipped on Tuesday.', 'A likely cause.', [
  {
    text: 'Reading Tuesday’s commits.',
    calls: [shell('git log --oneline v3.8..v3.9', ['8d21f0a Upgrade the payment SDK', '41c7be9 Show stock per item'])],
  },
  {
    text: '**The payment SDK is the likely cause.** It went from 4.2 to 5.0 on Tuesday, and 5.0 has a new HTTP client. I would roll it back to 4.2.',
  },
])

const metrics = transfer('analyst', 'Read the metrics since Monday.', 'A likely cause.', [
  {
    text: 'Comparing Monday with today.',
    calls: [readFile('metrics/checkout.csv', 'day,p95_ms,db_cpu\nMon,310,22%\nTue,2380,88%\nWed,2410,91%\n')],
  },
  {
    text: '**The database looks too small.** Its CPU rose from 22% to 91% as checkout slowed. Moving up one instance size should fix it.',
  },
])

const trace = transfer('reviewer', 'Trace one slow checkout.', 'Where the time goes.', [
  {
    calls: [
      shell('npm run trace -- checkout', ['payment.authorize     1 ×  140 ms', 'select from stock    38 ×   56 ms']),
    ],
  },
  {
    text: '**It may be a missing index.** Payment takes only 140 ms. The rest is 38 queries on `stock`, at 56 ms each.',
  },
])

const CAUSE = `**Checkout now looks up stock once for every item in the cart.** Tuesday’s “Show stock per item” put the query inside a loop, at \`src/cart.ts:52\`.

Fetching the whole cart’s stock in one query takes checkout from **2.4 s to 0.3 s** in the benchmark. Keep the payment SDK and the database as they are; the index is already there.`

const thePoint: Story = {
  id: 'the-point',
  title: 'Which one is the answer?',
  about: 'sub-agents',
  notes:
    'Three sub-agents each finish with `stop` and a diagnosis of their own, and all three are wrong. An ordinary client gives those the same weight as the answer. Upshot folds them into one line, and shows only the root session’s last turn.',
  compare: true,
  scenarios: [
    exchange('Checkout has been slow since Tuesday. What should we do?', [
      { text: 'I’ll have the release and the metrics looked at side by side.', calls: [releases, metrics] },
      { text: 'Those two disagree, and a trace should settle it.', calls: [trace] },
      {
        text: 'Before adding an index, I want to know why there are 38 queries.',
        calls: [
          searchFiles('.', 'stock', [
            'db/schema.sql:31:14: create index stock_sku on stock (sku);',
            'src/cart.ts:52:48: for (const item of items) item.left = await stockOf(item.sku)',
          ]),
          shell('npm run bench -- --batch-stock', ['one query per item  2410 ms', 'one query per cart   320 ms']),
        ],
      },
      { text: CAUSE },
    ]),
  ],
}

const conversation: Story = {
  id: 'conversation',
  title: 'A conversation',
  notes:
    'Each prompt gets its own line of activity and its own answer, so reading back means reading only answers. The last exchange needed no work, and has no line at all.',
  scenarios: [
    exchange('How long do password reset links last?', [
      {
        text: 'That should be in the auth settings.',
        calls: [searchFiles('src', 'RESET_TTL', ['src/auth/settings.ts:9:14: export const RESET_TTL = hours(24)'])],
      },
      { text: '**24 hours.** It is `RESET_TTL` in `src/auth/settings.ts`.' },
    ]),
    exchange('Make it one hour.', [
      { calls: [editFile('src/auth/settings.ts', 'RESET_TTL = hours(24)', 'RESET_TTL = hours(1)')] },
      {
        text: 'The email states the lifetime too.',
        calls: [editFile('emails/reset.txt', 'This link works for 24 hours.', 'This link works for one hour.')],
      },
      { text: 'Reset links now last **one hour**, and the email says so.' },
    ]),
    exchange('Does that affect links already sent?', [
      { text: 'No. A link’s expiry is signed into it when it is made, so those keep their 24 hours.' },
    ]),
  ],
}

const PLAN = `Rename the column in three releases, so that old and new code can always run together:

1. **Add** \`display_name\`, and write to both columns.
2. **Copy** the old rows in batches of 5,000, then read from the new column.
3. **Drop** \`nickname\` once no running version reads it.

Each of the first two steps can be undone by deploying the release before it. Only the third cannot, so leave it for a week.`

const longProse: Story = {
  id: 'long-prose',
  title: 'The substance came early',
  notes:
    'The agent writes its plan, makes one more call, and signs off in a sentence. That sentence is the answer, but the long prose before it keeps a preview outside the fold, marked **Written earlier**.',
  scenarios: [
    exchange('How do we rename users.nickname with no downtime?', [
      { text: 'First, how big the table is.', calls: [shell('npm run db:count users', ['2140388'], { ms: 600 })] },
      { text: PLAN, calls: [writeFile('plans/rename-nickname.md', PLAN)] },
      { text: 'I saved that plan as `plans/rename-nickname.md`.' },
    ]),
  ],
}

export const start: StoryGroup = { name: 'Start here', stories: [thePoint, conversation, longProse] }
