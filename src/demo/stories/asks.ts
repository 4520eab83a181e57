import type { Call, Turn } from '../../mock/scenario'
import { approval } from '../../mock/scenarios/approval'
import { editFile, readFile, shell, transfer } from '../../mock/scenarios/calls'
import { form } from '../../mock/scenarios/form'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const asking = (call: Call, ...ifRejected: Turn[]): Call => ({ ...call, approval: true, ifRejected })

const command: Story = {
  id: 'approve-command',
  title: 'Approve a command',
  about: 'approval',
  notes:
    'The ask stands outside the fold, with the whole command in view. Answer it yourself: the agent’s reply depends on what you choose.',
  scenarios: [approval],
}

const byRules: Story = {
  id: 'approval-rules',
  title: 'Rules decide most calls',
  about: 'approval',
  notes:
    'The configuration allows `shell(git status)` and `shell(npm test *)`, and denies `shell(rm -rf *)`. Only the push is left to you. Open the activity to see who decided each call.',
  rules: { allow: ['shell(git status)', 'shell(npm test *)'], ask: [], deny: ['shell(rm -rf *)'] },
  scenarios: [
    exchange('Clean up, run the tests and push.', [
      { calls: [{ ...shell('git status', ['Your branch is ahead of origin/main by 1 commit.']), approval: true }] },
      { calls: [{ ...shell('git status; rm -rf build', []), approval: true }] },
      {
        text: 'I may not delete the build folder, so I will leave it.',
        calls: [{ ...shell('npm test -- --run', ['24 tests passed'], { ms: 1200 }), approval: true }],
      },
      {
        calls: [
          asking(shell('git push', ['main -> main']), {
            text: 'All 24 tests pass, but I have **not pushed**. A rule kept me from deleting `build`.',
          }),
        ],
      },
      { text: 'All 24 tests pass, and the commit is pushed. A rule kept me from deleting `build`.' },
    ]),
  ],
}

const retryEdit = editFile(
  'src/webhooks.ts',
  'const ATTEMPTS = 1\nconst wait = () => 0',
  'const ATTEMPTS = 5\nconst wait = (attempt: number) => 2 ** attempt * 1000',
)

const twoInARow: Story = {
  id: 'approve-edit',
  title: 'An edit, then a command',
  about: 'approval',
  notes:
    'An edit asks with its diff in view, and a second ask follows as soon as it is made. Each is answered on its own. Approve one and reject the other, and the answer says how far the work got.',
  scenarios: [
    exchange('Make failed webhooks retry, and put that on staging.', [
      {
        text: 'Five attempts, with a wait that doubles each time.',
        calls: [
          asking(retryEdit, { text: 'I changed nothing and deployed nothing. Webhooks are still tried only once.' }),
        ],
      },
      {
        calls: [
          asking(shell('npm run deploy -- staging', ['Uploading', 'Staging is healthy'], { ms: 1500 }), {
            text: 'The retries are in `src/webhooks.ts`, but **not deployed**. Run `npm run deploy -- staging` when you are ready.',
          }),
        ],
      },
      { text: 'Webhooks now get **five attempts**, with a wait that doubles, and the change is live on staging.' },
    ]),
  ],
}

// A child's rejection cannot change what its parents say, so both of its paths reach the same figure.
const count = transfer('analyst', 'Count last week’s requests to /v1/export by account.', 'A number.', [
  {
    text: 'The request log is in the production database.',
    calls: [
      asking(
        shell(`psql production -c "select count(distinct account) from last_week where path = '/v1/export'"`, ['14']),
        {
          text: 'Then I’ll use the weekly report.',
          calls: [readFile('reports/last-week.csv', 'path,accounts\n/v1/export,14\n/v2/export,1206\n')],
        },
        { text: '14 accounts, by the weekly report.' },
      ),
    ],
  },
  { text: '14 accounts, by the request log.' },
])

const nested: Story = {
  id: 'nested-approval',
  title: 'A sub-agent asks',
  about: 'nested-approval',
  notes:
    'The analyst is two levels down, but its ask comes to the top and says who is asking. If you reject it, the analyst finds the figure another way.',
  scenarios: [
    exchange('Can we remove the v1 export endpoint?', [
      {
        calls: [
          transfer('researcher', 'Find out who still uses /v1/export.', 'Its users.', [
            { text: 'The analyst can count them.', calls: [count] },
            { text: '14 accounts called it last week.' },
          ]),
        ],
      },
      { text: '**Not yet.** 14 accounts called it last week. Give them a date, and time to move to `/v2/export`.' },
    ]),
  ],
}

const rejectWithReason: Story = {
  id: 'reject-with-reason',
  title: 'Reject with a reason',
  about: 'approval',
  notes:
    'The reason goes to the model as the call’s result, and the agent carries on from there. The activity line counts the call as rejected, not as failed, and the exchange ends with a plain answer.',
  replies: [{ decision: 'reject', reason: 'Other people have that branch checked out.' }],
  scenarios: [
    exchange('My push to feat/search was refused. Sort it out.', [
      { calls: [shell('git status -sb', ['## feat/search...origin/feat/search [ahead 2, behind 1]'])] },
      {
        text: 'The branches have diverged. I’ll replace the remote one with yours.',
        calls: [
          asking(
            shell('git push --force origin feat/search', [' + 7c1e0b2...a94d3f8 feat/search (forced update)']),
            {
              text: 'I’ll leave the remote alone, and put your commits on top of it.',
              calls: [shell('git rebase origin/feat/search', ['Successfully rebased.'], { ms: 700 })],
            },
            {
              text: 'I rebased your two commits onto the remote branch, with no conflict. A plain `git push` will now work.',
            },
          ),
        ],
      },
      { text: 'I force-pushed `feat/search`. That **dropped one commit** from the remote, `7c1e0b2`.' },
    ]),
  ],
}

const trySeed = (seed: number, status: number, line: string): Call =>
  shell(`npm test -- --seed ${seed}`, [line], { ms: 600, status })

const limit: Story = {
  id: 'iteration-limit',
  title: 'The iteration limit',
  about: 'iteration-limit',
  notes:
    'The agent has used the three iterations that its config allows, and the server asks whether it may go on. Approve, and it finds the fault. Reject, and it ends where it is.',
  scenarios: [
    exchange('Find a seed that makes the flaky test fail.', [
      { text: 'Trying seeds in order.', calls: [trySeed(1, 0, '214 passed')] },
      { calls: [trySeed(2, 0, '214 passed')] },
      { text: 'No failure so far.', calls: [trySeed(3, 0, '214 passed')] },
      { iterationLimit: 3, calls: [trySeed(4, 1, '× starts with an empty cart (ran after: adds an item)')] },
      {
        text: '**Seed 4 makes it fail.** It runs “adds an item” first, which leaves that item in the cart for the next test.',
      },
    ]),
  ],
}

const fillIn: Story = {
  id: 'form',
  title: 'A form',
  about: 'form',
  notes:
    'The fields come from the agent’s JSON Schema, and your answers shape the notes that it writes. Here they also go into the address, so that the moment can be shared. In a real conversation the log holds only the decision.',
  replies: [{ decision: 'approve', content: { version: '1.5.0', headline: 'Take your ledger with you.' } }],
  scenarios: [form],
}

const connectCalendar: Call = {
  name: 'calendar_free_slots',
  args: { calendar: 'team', day: 'Thursday', minutes: 60 },
  ask: { message: 'Allow read access to the team calendar, then continue.', url: 'https://example.com/calendar/allow' },
  result: '10:00-11:00\n15:30-16:30',
  ifRejected: [
    { text: 'I cannot see the calendar without that access. Paste Thursday’s meetings here, and I’ll find the gaps.' },
  ],
}

const url: Story = {
  id: 'url-request',
  title: 'A page to open',
  about: 'url',
  notes:
    'A tool needs you to visit a page before it can go on. Upshot shows the whole address and names its host, and opens nothing by itself.',
  scenarios: [
    exchange('Find a free hour for the team on Thursday.', [
      { text: 'I’ll look at the team calendar.', calls: [connectCalendar] },
      { text: 'Thursday has **two free hours**: from 10:00 and from 15:30.' },
    ]),
  ],
}

export const asks: StoryGroup = {
  name: 'Asks',
  stories: [command, twoInARow, byRules, nested, rejectWithReason, limit, fillIn, url],
}
