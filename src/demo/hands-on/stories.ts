import type { Upload } from '../../engine/api/contract'
import { approval } from '../../mock/scenarios/approval'
import { bugFix } from '../../mock/scenarios/bug-fix'
import { failure } from '../../mock/scenarios/failure'
import { research } from '../../mock/scenarios/research'

/** A conversation that exists when the story opens. Each prompt is played until it ends or waits for a reply. */
export type Opening = { prompts: readonly string[]; queued?: readonly string[]; files?: Upload[] }

/** A story with the whole chat to try, on an in-memory engine. Its first conversation is the open one. */
export type HandsOn = { id: string; title: string; notes: string; conversations: readonly Opening[]; hasProject?: true }

const LOG = {
  name: 'test-run.log',
  mediaType: 'text/plain',
  data: btoa('FAIL split.test.ts: expected 1000, received 999\n'),
}

export const HANDS_ON: readonly HandsOn[] = [
  {
    id: 'try-queue',
    title: 'Queue and steer',
    notes:
      'Two messages wait behind this run. Edit or reorder them, add one, or **Steer** with it. **Approve** lets them go in turn, and **Stop** pauses them.',
    conversations: [{ prompts: [approval.prompt], queued: [bugFix.prompt, research.prompt] }],
  },
  {
    id: 'try-approvals',
    title: 'Standing approvals',
    notes:
      '**Approve** is for this call alone. The links below it also approve later ones, and leave a sign above the message with a way back. Send `/prune` to be asked again.',
    conversations: [{ prompts: [approval.prompt] }],
  },
  {
    id: 'try-forks',
    title: 'Edit, retry and fork',
    notes:
      'Beside each prompt are the ways back to it. Each opens a fork, which links to the original and leaves it as it was.',
    conversations: [{ prompts: [bugFix.prompt, research.prompt] }],
  },
  {
    id: 'try-message',
    title: 'Files, commands and recall',
    notes:
      'Paste, drop or pick a file; one over 750 kB is refused before it is sent. Type `/` for commands, or press ↑ for an earlier prompt.',
    conversations: [{ prompts: [bugFix.prompt], files: [LOG] }],
  },
  {
    id: 'try-review',
    title: 'Review, comment and revert',
    notes:
      'A tool edited one file, and a command changed two more. **Review** shows them all. Choose a line’s number to comment, or revert a file and undo that.',
    conversations: [{ prompts: [bugFix.prompt] }],
    hasProject: true,
  },
  {
    id: 'try-project',
    title: 'Pick a project, and mention files',
    notes:
      'The header shows the branch. Type `@` in the message for the project’s files. **New conversation** has the folder picker, with recent folders and completion.',
    conversations: [{ prompts: [research.prompt] }],
    hasProject: true,
  },
  {
    id: 'try-attention',
    title: 'Be told',
    notes:
      'Other conversations wait, have failed or are done, which the sidebar and the tab show. Press Esc and then U for the next one. Settings has notices and sound.',
    conversations: [[bugFix], [approval], [failure], [research]].map((all) => ({
      prompts: all.map(({ prompt }) => prompt),
    })),
  },
  {
    id: 'try-library',
    title: 'Search, pin and delete',
    notes:
      'Search for “cent” or “queue”. The menu at the top right pins, exports and deletes, with undo. Ctrl+K or ⌘K runs any command, and ? lists the keys.',
    conversations: [{ prompts: [research.prompt] }, { prompts: [bugFix.prompt] }],
  },
]
