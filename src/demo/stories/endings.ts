import { editFile, readFile, shell } from '../../mock/scenarios/calls'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const plain: Story = {
  id: 'plain-answer',
  title: 'A plain answer',
  notes:
    'The text streams as a draft, and the root’s `stop` confirms it where it stands. There is nothing to fold, so no line of activity is left above it.',
  scenarios: [
    exchange('What is the difference between git fetch and git pull?', [
      {
        text: '`git fetch` downloads new commits and **leaves your branch alone**. It only moves the remote-tracking branches, such as `origin/main`, so it is safe at any time.\n\n`git pull` fetches, and then merges or rebases those commits into the branch that you are on. That changes your files, and can stop on a conflict.\n\nTo look before you take anything:\n\n```sh\ngit fetch\ngit log --oneline ..@{upstream}\n```',
      },
    ]),
  ],
}

const noFinishReason: Story = {
  id: 'no-finish-reason',
  title: 'No finish reason',
  notes:
    'Some models report neither a finish reason nor their usage. The draft is then confirmed by the clean end of the run. No token count is shown, since none was given.',
  scenarios: [
    exchange('Which port does the dev server use?', [
      {
        text: 'Checking its config.',
        calls: [readFile('dev.config.json', '{ "port": 4100, "strictPort": true }\n')],
        finish: null,
      },
      { text: 'It uses **port 4100**, and fails if that is taken, because `strictPort` is on.', finish: null },
    ]),
  ],
}

const cutOff: Story = {
  id: 'cut-off',
  title: 'Cut off',
  about: 'output-limit',
  notes:
    'The model reaches its output limit in the middle of a command. What it wrote stays in the answer’s place, with a label, so half a procedure does not pass for a whole one.',
  scenarios: [
    exchange('Write the steps for restoring the database from a backup.', [
      { calls: [shell('ls /backups/daily', ['ledger-mon.dump', 'ledger-tue.dump'])] },
      {
        text: '1. **Stop the app**, so that nothing writes during the restore.\n2. **Keep what is there**, in case the backup turns out to be worse:\n\n   ```sh\n   pg_dump --format=custom ledger > before-restore.dump\n   ```\n\n3. **Restore into a new database**, never over the live one:\n\n   ```sh\n   createdb ledger_restored\n   pg_restore --dbname=ledger_rest',
        finish: 'length',
      },
    ]),
  ],
}

const refused: Story = {
  id: 'refused',
  title: 'Refused',
  about: 'refusal',
  notes:
    'The model finishes with `refusal`. Its words are kept and labelled, and the Stop payload gives that reason, so a script need not guess from the text.',
  scenarios: [
    exchange('Write fifty five-star reviews of our app, as if from different customers.', [
      {
        text: 'I won’t write reviews under invented names, since they would mislead the people who read them. I can draft a short message that asks your real customers for one.',
        finish: 'refusal',
      },
    ]),
  ],
}

const standIn: Story = {
  id: 'stand-in',
  title: 'Ended on a call',
  notes:
    'The agent makes its edit and then has nothing more to say. The last thing that it did say stands in for the answer, under a label that says there was no final one.',
  scenarios: [
    exchange('Fix the typo in the page footer.', [
      { text: 'Reading the footer.', calls: [readFile('src/footer.html', '<footer>All rights reserverd.</footer>\n')] },
      {
        text: 'The footer has one letter too many in “reserved”. I’ll take it out.',
        calls: [editFile('src/footer.html', 'All rights reserverd.', 'All rights reserved.')],
      },
    ]),
  ],
}

const unrunCall: Story = {
  id: 'unrun-call',
  title: 'A call that nobody runs',
  about: 'unrun-call',
  protocol: 'openai',
  notes:
    'A model server runs no tools, and neither does Upshot, so the call is marked as not run. The conversation can still go on: the next request holds no call that waits for a result.',
  scenarios: [
    exchange('Will it rain in Lisbon tomorrow?', [
      {
        text: 'I’ll get the forecast.',
        calls: [
          {
            name: 'get_forecast',
            args: { city: 'Lisbon' },
            unrun: true,
            error: true,
            result: 'There is no such tool.',
          },
        ],
      },
    ]),
    exchange('You have no tools here. What is May usually like?', [
      { text: '**Mostly dry and mild**, with a shower on about one day in five. A light jacket should be enough.' },
    ]),
  ],
}

const rejectAndStop: Story = {
  id: 'reject-and-stop',
  title: 'Reject and stop',
  about: 'approval',
  notes:
    '**Reject** lets the agent try something else, and **Reject and stop** ends the exchange there. No answer is made up from the narration: a notice says how it ended.',
  replies: [{ decision: 'reject', stop: true }],
  scenarios: [
    exchange('Free up some disk space in this project.', [
      { calls: [shell('du -sh *', ['1.1G\tnode_modules', '14M\tsrc', '18G\tuploads'], { ms: 800 })] },
      {
        text: 'Nearly all of it is in one folder.',
        calls: [
          {
            ...shell('rm -r uploads', [], { ms: 800 }),
            approval: true,
            ifRejected: [
              {
                text: 'I left `uploads` alone. Removing `node_modules` would free 1.1 GB, and it can be installed again.',
              },
            ],
          },
        ],
      },
      { text: 'I deleted `uploads`, which freed **18 GB**.' },
    ]),
  ],
}

const empty: Story = {
  id: 'empty',
  title: 'Nothing at all',
  notes:
    'The model returns no text and no call, and the run ends cleanly. A notice says so, where there would otherwise be a blank bubble or a spinner that never stops.',
  scenarios: [exchange('Summarise what changed this week.', [{}])],
}

export const endings: StoryGroup = {
  name: 'Endings',
  stories: [plain, noFinishReason, cutOff, refused, standIn, unrunCall, rejectAndStop, empty],
}
