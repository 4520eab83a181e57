import type { Call } from '../../mock/scenario'
import { readFile, searchFiles, shell, transfer } from '../../mock/scenarios/calls'
import { research } from '../../mock/scenarios/research'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const team: Story = {
  id: 'sub-agents',
  title: 'Parallel and nested',
  about: 'sub-agents',
  notes:
    'The researcher and the reviewer work at once, and the researcher passes a benchmark on to the analyst. Each one’s steps nest under the call that started it. All three end with `stop`, and none of them is the answer.',
  scenarios: [research],
}

const licences = transfer('researcher', 'List the licences of our dependencies.', 'Any that are not permissive.', [
  {
    text: 'Starting with the lockfile.',
    calls: [readFile('deps.lock', 'inkwell 2.1.0\nquillcsv 0.9.4\ntallyho 5.0.2\n')],
  },
  { text: 'The first of the three is', fail: { message: 'model failed: HTTP 503: the model is overloaded' } },
])

const failing: Story = {
  id: 'failing-sub-agent',
  title: 'A sub-agent fails',
  about: 'sub-agents',
  notes:
    'The researcher’s model fails in mid-sentence, and the root does the work itself. The failure is counted on the activity line, but the exchange still ends with a plain answer.',
  scenarios: [
    exchange('Do any of our dependencies have a copyleft licence?', [
      { text: 'The researcher can go through them.', calls: [licences] },
      {
        text: 'That failed, so I’ll check them myself.',
        calls: [shell('npm run licences', ['inkwell   MIT', 'quillcsv  GPL-3.0', 'tallyho   Apache-2.0'], { ms: 800 })],
      },
      { text: '**One does:** `quillcsv` is under GPL-3.0. The other two are under MIT and Apache-2.0.' },
    ]),
  ],
}

const LINKS = 'All 212 links in docs/ resolve.'

const checkLinks: Call = {
  name: 'run_background_agent',
  args: { agent: 'reviewer', task: 'Check the links in docs/.' },
  child: {
    agent: 'reviewer',
    turns: [{ calls: [shell('npm run links', ['212 links, 0 broken'], { ms: 900 })] }, { text: LINKS }],
  },
}

const background: Story = {
  id: 'background-agent',
  title: 'A background agent',
  about: 'background',
  notes:
    'The server streams nothing of a background agent, so only the call that starts it shows at first. When the run ends, Upshot reads the reviewer’s work from history and adds it to the activity.',
  scenarios: [
    exchange('Run the tests, and have the docs checked meanwhile.', [
      { text: 'The reviewer can check the docs in the background.', calls: [checkLinks] },
      { text: 'Now the tests.', calls: [shell('npm test', ['Tests  214 passed (214)'], { ms: 3000 })] },
      { calls: [{ name: 'list_background_agents', args: {}, result: `reviewer: completed\n${LINKS}` }] },
      { text: 'Both are clean: **214 tests pass**, and the reviewer found no broken link in the docs.' },
    ]),
  ],
}

const reviewMigration: Call = {
  name: 'run_skill',
  args: { name: 'review-migration', task: 'Review db/0042.sql.' },
  child: {
    agent: 'root',
    turns: [
      {
        text: 'Reading the migration.',
        calls: [readFile('db/0042.sql', 'create index orders_day on orders (day);\n')],
      },
      { text: 'One finding: the index is built without `concurrently`, which blocks writes to `orders`.' },
    ],
  },
}

const skill: Story = {
  id: 'skill',
  title: 'A skill',
  about: 'sub-agents',
  notes:
    'A skill runs in a child session under the root agent’s own name. Upshot compares sessions and never names, so the skill’s `stop` stays in the activity.',
  scenarios: [
    exchange('Is migration 0042 safe to run during the day?', [
      { text: 'There is a skill for this.', calls: [reviewMigration] },
      {
        text: '**Not as written.** It would block new orders while the index builds. This form does not, but must run outside a transaction:\n\n```sql\ncreate index concurrently orders_day on orders (day);\n```',
      },
    ]),
  ],
}

const handOff: Story = {
  id: 'hand-off',
  title: 'A hand-off',
  about: 'hand-off',
  notes:
    'The root hands the conversation to the analyst. No child session starts: the analyst takes over the root session, so its last turn is the answer.',
  scenarios: [
    exchange('How did sign-ups do last month?', [
      {
        text: 'That is one for the analyst.',
        calls: [{ name: 'handoff', args: { agent: 'analyst' }, result: 'The analyst now has the conversation.' }],
      },
      {
        agent: 'analyst',
        text: 'I’ll compare it with the month before.',
        calls: [readFile('reports/sign-ups.csv', 'month,direct,invited\nApril,900,350\nMay,910,590\n')],
      },
      { text: 'Sign-ups **rose by 20%**, from 1,250 to 1,500. Invitations brought 240 of the extra 250.' },
    ]),
  ],
}

const forcedHandOff: Story = {
  id: 'forced-hand-off',
  title: 'A forced hand-off',
  about: 'hand-off',
  notes:
    'The root finishes with `stop`, so its text is confirmed as the answer. Then the config passes the session to the reviewer, who speaks with no new prompt. The first answer moves into the activity, and the second takes its place.',
  scenarios: [
    exchange('Write the message for an upload that is too large.', [
      { calls: [searchFiles('src', 'MAX_UPLOAD', ['src/upload.ts:4:7: const MAX_UPLOAD = megabytes(25)'])] },
      { text: 'Error: the upload failed because the file exceeded the maximum permitted size of 25 MB.' },
      {
        agent: 'reviewer',
        text: '> This file is over 25 MB. Choose a smaller one, or compress it first.\n\nI shortened the draft, and added what to do next.',
      },
    ]),
  ],
}

export const subAgents: StoryGroup = {
  name: 'Sub-agents',
  stories: [team, failing, background, skill, handOff, forcedHandOff],
}
