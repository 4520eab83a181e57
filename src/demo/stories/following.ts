import type { Call } from '../../mock/scenario'
import { editFile, readFile, searchFiles, shell, transfer, writeFile } from '../../mock/scenarios/calls'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const BARS = [38, 52, 47, 66, 71, 12, 9]
  .map(
    (height, day) =>
      `<rect x="${24 + day * 46}" y="${140 - height * 1.6}" width="34" height="${height * 1.6}" rx="4"/>`,
  )
  .join('')
const CHART = `<svg xmlns="http://www.w3.org/2000/svg" width="358" height="160"><rect width="358" height="160" rx="8" fill="#e4f2ee"/><g fill="#0b6e5f">${BARS}</g></svg>`

const SIGNUPS = `export function signupsByDay(rows: Row[]): number[] {
  const days = Array<number>(7).fill(0)
  for (const row of rows) days[weekday(row.createdAt)] += 1
  return days
}
`

const toolViews: Story = {
  id: 'tool-views',
  title: 'A view for each tool',
  about: 'images',
  notes:
    'Open the activity, then each step: a folder, a search, a file, a terminal, a page, a thought, a tree and an image.',
  scenarios: [
    exchange('Sign-ups fall at the weekend. Is the chart wrong?', [
      {
        calls: [
          {
            name: 'list_directory',
            args: { path: 'src' },
            result: 'DIR  charts\nDIR  queries\nFILE index.ts\nFILE signups.ts\nFILE weekday.ts\n',
          },
          searchFiles('src', 'weekday', [
            'src/signups.ts:3:32: for (const row of rows) days[weekday(row.createdAt)] += 1',
            'src/weekday.ts:1:17: export function weekday(at: Date): number {',
            'src/weekday.ts:6:4: // A weekday is counted in UTC.',
          ]),
          readFile('src/signups.ts', SIGNUPS),
        ],
      },
      {
        calls: [
          shell(
            'npm test -- --color signups',
            [
              '\x1b[46m RUN \x1b[0m \x1b[36msignups.test.ts\x1b[0m',
              ' \x1b[32m✓\x1b[0m counts each day \x1b[2m3 ms\x1b[0m',
              ' \x1b[33m↓\x1b[0m counts across a clock change \x1b[90m[skipped]\x1b[0m',
              ' \x1b[31m× matches the saved picture\x1b[0m in \x1b[34mcharts/\x1b[35mweek.png\x1b[0m',
              '\x1b[1mTests\x1b[0m  \x1b[1;31m1 failed\x1b[0m | \x1b[32m1 passed\x1b[0m',
            ],
            { status: 1 },
          ),
          {
            name: 'fetch',
            args: { urls: ['https://status.example.com/history'] },
            result:
              'Successfully fetched https://status.example.com/history (Status: 200, Length: 96 bytes):\n\nIncident history\n\nNo incidents in the last 30 days. Sign-up was available 100% of the time.',
          },
        ],
      },
      {
        calls: [
          {
            name: 'think',
            args: { thought: 'The code counts correctly and nothing was down. The **raw rows** will settle it.' },
            result: 'Thoughts: 1',
          },
          {
            name: 'query_warehouse',
            args: { table: 'signups', where: { days: ['Saturday', 'Sunday'] } },
            result: '{"rows":[{"day":"Saturday","count":12},{"day":"Sunday","count":9}],"cached":false}',
          },
          {
            name: 'screenshot',
            args: { page: '/charts/week' },
            result: 'Captured the chart.',
            images: [{ mimeType: 'image/svg+xml', data: btoa(CHART) }],
          },
        ],
      },
      {
        text: '**The chart was right.** The warehouse has 12 sign-ups for Saturday and 9 for Sunday, as drawn. The one failing test compares with an old picture.',
      },
    ]),
  ],
}

const TODOS = ['Add the new column', 'Copy the old values across', 'Read from the new column', 'Drop the old column']

/** The list as it stands once `done` of its items are finished. */
function todos(done: number): Call {
  const list = TODOS.map((description, at) => ({
    id: `todo_${at + 1}`,
    description,
    status: at < done ? 'completed' : at === done ? 'in-progress' : 'pending',
  }))
  const result = JSON.stringify({ all_todos: list })
  if (done === 0) return { name: 'create_todos', args: { descriptions: TODOS }, result }
  return { name: 'update_todos', args: { updates: [{ id: `todo_${done}`, status: 'completed' }] }, result }
}

const migrate = (step: string): Call => shell(`npm run migrate -- ${step}`, [`${step}: applied`], { ms: 1500 })

const plan: Story = {
  id: 'plan',
  title: 'A plan over two exchanges',
  about: 'plan',
  notes:
    'The todo list stays in view below the conversation. It is unfinished after the first answer, so the second exchange takes it over.',
  scenarios: [
    exchange('Rename users.name to display_name, with no downtime.', [
      ...['add-column', 'backfill', 'switch-reads'].flatMap((step, done) => [
        { calls: [todos(done)] },
        { calls: [migrate(step)] },
      ]),
      { calls: [todos(3)] },
      { text: 'Everything now reads `display_name`. Dropping the old column cannot be undone, so tell me when to.' },
    ]),
    exchange('Drop it.', [
      { calls: [migrate('drop-column')] },
      { calls: [todos(4)] },
      { text: 'The old column is gone.' },
    ]),
  ],
}

const RETRY = `export async function retry<T>(work: () => Promise<T>, tries = 3): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (tries === 1) throw error
    return retry(work, tries - 1)
  }
}
`

const changedFiles: Story = {
  id: 'changed-files',
  title: 'Files edited by tools',
  about: 'failed-call',
  notes:
    'The files are listed under the answer, each with its diff. The sub-agent’s edit is among them, and the edit that failed is not.',
  scenarios: [
    exchange('Retry the upload when it fails.', [
      {
        calls: [
          writeFile('src/net/retry.ts', RETRY),
          editFile(
            'src/upload.ts',
            'const body = await pack(file)\nreturn send(body)',
            'const body = await pack(file)\nreturn retry(() => send(body))',
          ),
          {
            ...editFile('src/config.ts', 'tries: 1', 'tries: 3'),
            error: true,
            result: 'Edit 1 failed: old text not found',
          },
        ],
      },
      {
        calls: [
          transfer('writer', 'Update the guide.', 'One sentence.', [
            { calls: [editFile('docs/uploads.md', 'An upload is tried once.', 'An upload is tried three times.')] },
            { text: 'The guide is up to date.' },
          ]),
        ],
      },
      { text: 'An upload now retries three times before it gives up, and the guide says so.' },
    ]),
  ],
}

const usage: Story = {
  id: 'usage',
  title: 'Context, tokens and cost',
  about: 'compaction',
  notes:
    'The ring in the header is the root’s context. It fills, and falls at the compaction. Press it for tokens and cost by agent and by exchange.',
  scenarios: [
    exchange('Summarise this year’s incident reports.', [
      {
        usage: { input: 42_000, output: 300 },
        calls: [
          transfer('researcher', 'Read all the reports.', 'A list.', [
            { text: 'There are nine, and four began with a deploy.', usage: { input: 88_000, output: 1900 } },
          ]),
        ],
      },
      {
        text: 'There were nine incidents, and four of them began with a deploy.',
        usage: { input: 171_000, output: 800 },
      },
    ]),
    exchange('Which of them lost data?', [
      {
        compaction: 'Nine incidents this year, four after a deploy. One, in March, lost queued mail.',
        text: 'Only the March outage, which lost eleven minutes of queued mail.',
        usage: { input: 24_000, output: 120 },
      },
    ]),
  ],
}

const maths: Story = {
  id: 'maths',
  title: 'Maths, beside prices',
  notes:
    'Formulas are typeset by code that loads only now. Prices and shell variables keep their dollar signs, and single newlines are kept.',
  scenarios: [
    exchange('What does a loan cost each month?', [
      {
        text: String.raw`For a principal $P$, a monthly rate $r$ and \(n\) payments:

$$
M
= P \cdot \frac{r (1 + r)^n}{(1 + r)^n - 1}
$$

The interest in all is $\sum_{k=1}^{n} r B_k$, where $\vec{B}$ holds the balances.

Borrowed: **$12,000**
Each month: $365.06
Interest: $1,142.28

Prices like $5-$10, and variables like $HOME and $PATH, stay as they are.`,
      },
    ]),
  ],
}

const diagrams: Story = {
  id: 'diagrams',
  title: 'Diagrams',
  notes:
    'A Mermaid block is code until its fence closes, and is then drawn as an image, which can run nothing and fetch nothing.',
  scenarios: [
    exchange('Draw the life of an order.', [
      {
        text: `\`\`\`mermaid
flowchart LR
  Cart --> Pay{Paid?}
  Pay -->|yes| Shipped
  Pay -->|no| Cancelled
  Shipped --> Refunded
\`\`\`

And the payment itself:

\`\`\`mermaid
sequenceDiagram
  Shop->>Bank: Charge the card
  Bank-->>Shop: Accepted
  Shop->>Warehouse: Pack the order
\`\`\`

A refund never goes back to the cart.`,
      },
    ]),
  ],
}

export const following: StoryGroup = {
  name: 'Following the work',
  stories: [toolViews, plan, changedFiles, usage, maths, diagrams],
}
