import type { Scenario } from '../../mock/scenario'
import { editFile } from '../../mock/scenarios/calls'
import type { StoryGroup } from '../story'

const REASON = 'The tests do not pass yet:\n\n× totals round to whole cents (expected 1999, received 1998.9)'

const tooSoon: Scenario = {
  id: 'too-soon',
  prompt: 'Add the ten percent discount to the cart total.',
  turns: [
    { calls: [editFile('src/total.ts', 'return sum', 'return sum * 0.9')] },
    { text: 'Done: `total` now takes ten percent off.' },
  ],
}

const rounded: Scenario = {
  id: 'rounded',
  prompt: REASON,
  turns: [
    { calls: [editFile('src/total.ts', 'return sum * 0.9', 'return Math.round(sum * 0.9)')] },
    { text: 'The discount left a fraction of a cent. `total` now rounds to whole cents.' },
  ],
}

const blocked = { status: 'blocked', text: REASON } as const

export const hooks: StoryGroup = {
  name: 'Hooks',
  stories: [
    {
      id: 'hook-blocks',
      title: 'A hook sends it back',
      notes:
        'A Stop hook checks each answer, which is on screen meanwhile. It blocks the first, which stays readable and marked, and its reason becomes the next prompt. The hook here is scripted too.',
      scenarios: [tooSoon],
      hook: { name: 'tests-pass', outcomes: [blocked], followUps: [rounded] },
    },
    {
      id: 'hook-limit',
      title: 'The limit of blocks',
      notes:
        'The hook blocks again. `max_blocks` is 1, so the loop ends here, and the reason that was not sent is shown to you instead.',
      scenarios: [tooSoon],
      hook: {
        name: 'tests-pass',
        outcomes: [
          blocked,
          { status: 'blocked', text: 'The tests do not pass yet:\n\n× a discount never makes a total negative' },
        ],
        followUps: [rounded],
      },
    },
    {
      id: 'hook-fails',
      title: 'A hook fails',
      notes:
        'A hook that fails or hangs cannot break the chat. The answer stands, with what happened and the hook’s standard error below it.',
      scenarios: [tooSoon],
      hook: {
        name: 'tests-pass',
        outcomes: [{ status: 'failed', text: 'It exited with status 127.', stderr: 'sh: 1: vitest: not found' }],
      },
    },
  ],
}
