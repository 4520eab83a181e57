import type { Call, Turn } from '../../mock/scenario'
import { bugFix } from '../../mock/scenarios/bug-fix'
import { readFile, shell } from '../../mock/scenarios/calls'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const range = (length: number, from = 1): number[] => Array.from({ length }, (_, index) => from + index)
const padded = (number: number): string => String(number).padStart(4, '0')

const reasoning: Story = {
  id: 'reasoning',
  title: 'Reasoning',
  notes:
    'Reasoning is activity, even when it belongs to the turn that answers. With no call to count, the line says how long the agent thought. Open it to read the rest.',
  scenarios: [
    exchange('A job runs daily at 02:30, Berlin time. Can that go wrong?', [
      {
        reasoning:
          'Berlin changes its clocks twice a year. In March they go from 02:00 straight to 03:00, so 02:30 never comes. In October they go from 03:00 back to 02:00, so it comes twice.\n\nSchedulers differ in what they do about that, and I do not know which one this is. The advice should hold for all of them: stay out of that hour, or use a zone with no changes.',
        text: '**Yes, twice a year.** On the last Sunday of March there is no 02:30, and on the last Sunday of October there are two. Depending on the scheduler, the job is skipped or runs twice.\n\nSchedule it in UTC, or move it to 03:30.',
      },
    ]),
  ],
}

const diff: Story = {
  id: 'bug-fix',
  title: 'A failing test and a diff',
  about: 'exit-status',
  notes:
    'The server reports the first test run as a success, but Upshot reads its exit status and counts it as failed. Open the activity, then the edit, to see the change as a diff.',
  scenarios: [bugFix],
}

const BUILD = [
  '[1/6] Resolving 412 packages',
  '[2/6] Checking types',
  '[3/6] Compiling 186 modules',
  '[4/6] Rendering 54 pages',
  '      warning: guides/import.md links to a missing page, /guides/csv',
  '[5/6] Resizing 31 images',
  '[6/6] Writing the search index',
  'Built site/ (4.2 MB)',
]

const streamingOutput: Story = {
  id: 'streaming-output',
  title: 'Output as it is printed',
  about: 'live-output',
  notes:
    'Choose the command while it runs, and its output grows line by line. The narration before it starts in the answer’s place, and moves into the activity as soon as the call appears.',
  scenarios: [
    exchange('Build the docs site.', [
      { text: 'Starting the build, which takes a few seconds.', calls: [shell('npm run docs', BUILD, { ms: 6000 })] },
      {
        text: 'The site is built: **54 pages** in `site/`. One link is broken, from `guides/import.md` to `/guides/csv`.',
      },
    ]),
  ],
}

const importLine = (row: number): string =>
  `row ${padded(row)}  ${row % 1500 === 0 ? 'skipped   the date is empty' : 'imported  ledger=household currency=EUR'}`
const IMPORT_LOG = range(12, 0).map((part) =>
  range(500, part * 500 + 1)
    .map(importLine)
    .join('\n'),
)

const hugeOutput: Story = {
  id: 'huge-output',
  title: 'Huge output',
  about: 'results',
  notes:
    'The command prints 6,000 lines, and the conversation is no longer for it. Its call shows 20,000 characters: the latest while it runs, and the first afterwards. **Download all** gives the whole text.',
  scenarios: [
    exchange('Do a dry run of the ledger import.', [
      {
        text: 'Running it with every row logged.',
        calls: [shell('npm run import -- --dry-run -v', IMPORT_LOG, { ms: 3000 })],
      },
      {
        text: '**5,996 of 6,000 rows would import.** Rows 1500, 3000, 4500 and 6000 have no date, and would be skipped.',
      },
    ]),
  ],
}

const parallelCalls: Story = {
  id: 'parallel-calls',
  title: 'Parallel calls',
  about: 'exit-status',
  notes:
    'Four checks start together and finish in a different order. Each keeps its place and its own status, and the failure stays counted on the folded line.',
  scenarios: [
    exchange('Is this branch ready to merge?', [
      {
        text: 'The four checks are independent, so I’ll run them at once.',
        calls: [
          shell('npm test', ['Tests  214 passed (214)'], { ms: 4200 }),
          shell('npm run lint', ['src/export.ts:3  formatDate is imported but never used'], { ms: 1200, status: 1 }),
          shell('npm run types', ['No errors in 186 files'], { ms: 3000 }),
          shell('npm run size', ['main.js  88 kB of 100 kB'], { ms: 2000 }),
        ],
      },
      {
        text: '**Not quite.** Tests, types and bundle size pass, but lint fails on an unused import at `src/export.ts:3`.',
      },
    ]),
  ],
}

const BATCH = 50
const NO_CURRENCY = new Set([137, 602, 948])

function readReceipt(number: number): Call {
  const receipt = { cents: 250 + ((number * 379) % 9000), currency: NO_CURRENCY.has(number) ? undefined : 'EUR' }
  return { ...readFile(`receipts/${padded(number)}.json`, JSON.stringify(receipt)), ms: 5 }
}

function readBatch(batch: number): Turn {
  const first = batch * BATCH + 1
  return { text: `Receipts ${first} to ${first + BATCH - 1}.`, calls: range(BATCH, first).map(readReceipt) }
}

const thousandCalls: Story = {
  id: 'thousand-calls',
  title: 'A thousand calls',
  notes:
    'Twenty turns make fifty calls each. While they run, only the last few steps show, and afterwards all of them are one line. It takes most of a minute, so raise the speed or scrub to the end.',
  scenarios: [
    exchange('Check that each of the 1,000 receipts names its currency.', [
      ...range(20, 0).map(readBatch),
      { text: '**Three receipts have no currency:** `0137`, `0602` and `0948`. The other 997 are in euros.' },
    ]),
  ],
}

export const tools: StoryGroup = {
  name: 'Tools',
  stories: [reasoning, diff, streamingOutput, hugeOutput, parallelCalls, thousandCalls],
}
