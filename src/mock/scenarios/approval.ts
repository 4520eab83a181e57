import type { Scenario } from '../scenario'
import { shell } from './calls'

const DELETE = 'git branch -d feat/csv-export fix/rounding chore/update-deps'

const DELETED = `I deleted the three branches that were merged into \`main\`:

- \`feat/csv-export\`
- \`fix/rounding\`
- \`chore/update-deps\`

I kept \`spike/offline-mode\`, which has commits that are not on \`main\`. Only local branches were touched.`

const KEPT = `I did not delete anything. Three branches are merged into \`main\`, and this removes them whenever you are ready:

\`\`\`sh
${DELETE}
\`\`\`

Keep \`spike/offline-mode\`: it has commits that are not on \`main\`.`

export const approval: Scenario = {
  id: 'approval',
  prompt: 'Delete the local branches that are already merged.',
  title: 'Delete merged branches',
  turns: [
    {
      reasoning: 'Deleting a branch with unmerged work would lose it, so I need both lists before I touch anything.',
      text: 'First I’ll check which branches are merged and which are not.',
      calls: [
        shell('git branch --merged main', ['  chore/update-deps', '  feat/csv-export', '  fix/rounding', '* main'], {
          ms: 900,
        }),
        shell('git branch --no-merged main', ['  spike/offline-mode'], { ms: 700 }),
      ],
    },
    {
      text: 'One is not merged. Let me see what is on it.',
      calls: [
        shell(
          'git log --oneline main..spike/offline-mode',
          ['c41d7e2 Replay queued edits on reconnect', '9b03fa5 Cache the ledger locally'],
          { ms: 900 },
        ),
      ],
    },
    {
      reasoning:
        'That is real work, so it stays. With -d in place of -D, git will refuse any branch that is not merged.',
      text: 'The spike has work of its own, so I’ll delete only the other three.',
      calls: [
        {
          ...shell(
            DELETE,
            [
              'Deleted branch feat/csv-export (was 5e8a1c0).',
              'Deleted branch fix/rounding (was 72bd934).',
              'Deleted branch chore/update-deps (was e06f4ab).',
            ],
            { ms: 1000 },
          ),
          approval: true,
          ifRejected: [{ text: KEPT }],
        },
      ],
    },
    { text: DELETED },
  ],
}
