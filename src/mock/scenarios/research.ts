import type { Scenario } from '../scenario'
import { readFile, searchFiles, shell, transfer } from './calls'

const benchmark = transfer('analyst', 'Benchmark the three queues in vendor/.', 'Jobs per second for each.', [
  {
    text: 'Running 10,000 jobs through each.',
    calls: [
      shell(
        'node bench/queues.js --jobs 10000',
        ['pebbleq      41,200 jobs/s', 'tidewheel     2,900 jobs/s', 'oxcart       11,800 jobs/s'],
        { ms: 2200 },
      ),
    ],
  },
  { text: 'Jobs per second: Pebbleq 41,200, Oxcart 11,800, Tidewheel 2,900.' },
])

const candidates = transfer(
  'researcher',
  'Compare the three job queues in vendor/: storage, retries and speed.',
  'A line on each.',
  [
    {
      text: 'I’ll start with what each one says about itself.',
      calls: [
        readFile('vendor/pebbleq/README.md', '# Pebbleq\n\nAn in-memory queue. Failed jobs are not retried.\n'),
        readFile('vendor/tidewheel/README.md', '# Tidewheel\n\nJobs are rows in PostgreSQL. Retries back off.\n'),
        readFile('vendor/oxcart/README.md', '# Oxcart\n\nJobs are kept in Redis. Retries back off.\n'),
      ],
    },
    { text: 'None of them gives a speed, so I’ll have it measured.', calls: [benchmark] },
    {
      text: 'Pebbleq: in memory, no retries, 41,200 jobs/s. Oxcart: Redis, retries, 11,800. Tidewheel: PostgreSQL, retries, 2,900.',
    },
  ],
)

const needs = transfer('reviewer', 'Find out what this project needs from a job queue.', 'The requirements.', [
  {
    text: 'Looking for the places that start background work.',
    calls: [
      searchFiles('src', 'runLater(', [
        'src/invoices.ts:48:3: runLater(() => sendInvoice(invoice))',
        'src/reminders.ts:21:5: runLater(() => sendReminder(member))',
      ]),
    ],
  },
  {
    text: 'Both send email. Now the load, and what is already deployed.',
    calls: [
      readFile(
        'docs/operations.md',
        '# Operations\n\nOne app server and one PostgreSQL database.\nThe month-end run peaks at 120 jobs a second.\nAn invoice must never be lost in a restart.\n',
      ),
    ],
  },
  { text: 'Jobs must survive a restart and peak at 120 a second. The only service deployed is PostgreSQL.' },
])

const ANSWER = `**Use Tidewheel.** It is the slowest of the three, but the only one that keeps jobs safe without a new service to run.

| Queue | Stores jobs in | Retries | New service | Jobs per second |
| --- | --- | --- | --- | ---: |
| **Tidewheel** | PostgreSQL | Yes | None | 2,900 |
| Oxcart | Redis | Yes | Redis | 11,800 |
| Pebbleq | Memory | No | None | 41,200 |

1. **Invoices must survive a restart**, which rules out Pebbleq.
2. **Speed is not the limit.** Your month-end peak is 120 jobs a second, and Tidewheel handles about 24 times that.
3. **You already run PostgreSQL**, so there is nothing more to deploy or back up.

Look at Oxcart again if the peak nears 1,000 jobs a second.`

export const research: Scenario = {
  id: 'research',
  prompt: 'Compare the three job queues we shortlisted and recommend one.',
  title: 'Choose a job queue',
  turns: [
    {
      reasoning:
        'There are two questions here, what the queues offer and what we need, and neither waits on the other.',
      text: 'I’ll have the researcher compare the queues while the reviewer works out what we need.',
      calls: [candidates, needs],
    },
    { text: ANSWER },
  ],
}
