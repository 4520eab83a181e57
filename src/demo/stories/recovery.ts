import { readFile, shell } from '../../mock/scenarios/calls'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const retry: Story = {
  id: 'silent-retry',
  title: 'A silent retry',
  about: 'retry',
  notes:
    'The model’s stream breaks, and the server starts the turn again without a word, so the opening arrives twice. When the run ends, Upshot checks the text against history and drops the false start.',
  scenarios: [
    exchange('When do we clear the thumbnail cache?', [
      { calls: [readFile('jobs/schedule.txt', '0 4 * * 0  clear-thumbnails --unused-for 30d\n')] },
      {
        retry: 'The thumbnail cache is cleared by a weekly job, which runs ev',
        text: 'A job clears it **every Sunday at 04:00**. It removes only the thumbnails that nobody has viewed for 30 days.',
      },
    ]),
  ],
}

const fallback: Story = {
  id: 'fallback',
  title: 'A second model takes over',
  about: 'retry',
  notes:
    'The first model breaks off, and this time the server says so. Its half sentence is dropped at once, and a note names the model that took over.',
  scenarios: [
    exchange('Should a repeated DELETE return 404 or 204?', [
      {
        fallback: 'Both are used in practice, and the choice depends mostly on whether your clients need to tell',
        text: '**Return 204 if clients retry.** A retry after a lost response then looks like the success that it was.\n\nUse 404 only if a caller must know that nothing was there. Either way the method is idempotent, since that is about the state of the server and not the status code.',
      },
    ]),
  ],
}

const compaction: Story = {
  id: 'compaction',
  title: 'Compaction',
  about: 'compaction',
  notes:
    'The context fills up, and the server replaces it with a summary. That summary is a step in the activity, never an answer. The steps before it are still there to read.',
  scenarios: [
    exchange('Go through this week’s logs and tell me what fails most.', [
      {
        text: 'Monday to Wednesday first.',
        calls: [shell('npm run errors -- mon..wed', ['412 mail: timed out', ' 37 upload: too large'], { ms: 700 })],
      },
      {
        compaction:
          'The task is to find the week’s commonest failure. Monday to Wednesday: 412 mail timeouts, 37 oversized uploads.',
        text: 'Now the rest of the week.',
        calls: [shell('npm run errors -- thu..sun', ['388 mail: timed out', ' 23 upload: too large'], { ms: 700 })],
      },
      {
        text: '**Mail timeouts**, by far: 800 of the week’s 860 errors. The other 60 were uploads that were too large.',
      },
    ]),
  ],
}

const cached: Story = {
  id: 'cached-answer',
  title: 'A cached answer',
  about: 'cache',
  notes:
    'The server has answered this before, so it stores the reply and streams none of it. Upshot finds the text in history when the run ends. It is over at once, so step through it to see.',
  scenarios: [
    exchange('How do I run a single test file?', [
      { cached: true, text: 'Pass its path after two dashes:\n\n```sh\nnpm test -- test/split.test.ts\n```' },
    ]),
  ],
}

export const recovery: StoryGroup = {
  name: 'Server quirks',
  stories: [
    {
      id: 'silence',
      title: 'A long silence',
      notes:
        'The build prints nothing for four minutes, shortened here. Upshot says how long it has heard nothing, and no timeout ends the run.',
      scenarios: [
        {
          id: 'silence',
          prompt: 'Build the release image.',
          turns: [
            { calls: [{ name: 'shell', args: { cmd: 'make image >build.log' }, ms: 240_000 }] },
            { text: 'The image is built, and `build.log` has the details.' },
          ],
        },
      ],
    },
    retry,
    fallback,
    compaction,
    cached,
  ],
}
