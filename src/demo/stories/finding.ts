import { readFile, shell, transfer } from '../../mock/scenarios/calls'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const find: Story = {
  id: 'find',
  title: 'Find inside folds',
  notes:
    'Press **F** and type `timeout`. Enter steps through the matches, and opens the fold, the call or the sub-agent’s work that holds each.',
  scenarios: [
    exchange('Why do large uploads fail?', [
      {
        reasoning: 'A size limit would fail at once, so this is more likely a timeout.',
        calls: [shell('tail -2 proxy.log', ['POST /upload 504 30.0s', 'upstream timeout while reading the body'])],
      },
      {
        calls: [
          transfer('researcher', 'Find the setting behind the 504.', 'Its name and value.', [
            { calls: [readFile('proxy.toml', '[upstream]\nhost = "files"\nread_timeout = 30')] },
            { text: 'It is `read_timeout`, at 30 seconds.' },
          ]),
        ],
      },
      { text: 'The proxy’s **read timeout** is 30 seconds, and a large upload takes longer. Raise it to 300.' },
    ]),
    exchange('Is that safe?', [{ text: 'Yes. The timeout applies to the upload route alone. Nothing else reads it.' }]),
  ],
}

const BATCHES = 40

const long: Story = {
  id: 'long-conversation',
  title: 'A long conversation',
  notes:
    'Only the exchanges near the view are on the page. **O** opens the outline, **J** and **K** step through the prompts, and **F** still finds the one `duplicate`.',
  scenarios: Array.from({ length: BATCHES }, (_, at) => {
    const batch = at + 1
    const text = batch === 7 ? 'Batch 7 has a duplicate: invoice 7042 is booked twice.' : `Batch ${batch} is clean.`
    return exchange(`Check batch ${batch} of the invoices.`, [{ text }])
  }),
}

export const finding: StoryGroup = { name: 'Finding', stories: [find, long] }
