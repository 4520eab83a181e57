import { readFile, shell } from '../../mock/scenarios/calls'
import { failure } from '../../mock/scenarios/failure'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const TOUR = `A request passes through five layers on its way to the database.

1. **The router** matches the path, and turns away any method that the route does not list.
2. **The session layer** reads the cookie and loads the member, or sends them to sign in.
3. **The validator** checks the body against the route’s schema, and answers 400 with every fault at once.
4. **The handler** holds the rules of the ledger. It knows nothing of HTTP, which is why its tests need no server.
5. **The store** runs the handler’s queries in one transaction, and rolls it back if anything throws.

On the way out, the same layers run in reverse. The store commits, the handler’s result becomes JSON, and the session layer renews the cookie if it is more than a day old. Errors take a path of their own, through a single function that decides what a member may be told and what goes only to the log.`

const stopped: Story = {
  id: 'stopped',
  title: 'You press Stop',
  notes:
    'Stop is pressed while the answer is being written. The draft stays, marked as stopped, and the payload is a `StopFailure` with the reason `cancelled`.',
  stopAfterMs: 3400,
  scenarios: [
    exchange('Walk me through how a request is handled.', [
      { calls: [readFile('src/server.ts', 'app.use(router, session, validate, handle, store)\n')] },
      { text: TOUR },
    ]),
  ],
}

const dropped: Story = {
  id: 'dropped-stream',
  title: 'The stream drops',
  notes:
    'The connection closes just where the sentence could mean the opposite of what was coming. A stream that only stops never confirms a draft, so the text is marked as interrupted. Nothing is sent again by itself.',
  scenarios: [
    exchange('Can I delete the old exports folder?', [
      {
        text: 'Let me see whether anything still reads it.',
        calls: [shell('grep -rl exports/ jobs', ['jobs/year-end.sh'], { ms: 900 })],
      },
      { text: 'Only the year-end job still reads that folder. It is safe to delete', drop: true },
    ]),
  ],
}

const modelError: Story = {
  id: 'model-error',
  title: 'The model fails',
  about: 'failed-call',
  notes:
    'The agent gets past a failed call, which is only counted on the activity line. A rate limit in mid-answer does end the run: the draft stays, with the server’s own message under it.',
  scenarios: [failure],
}

const serverRefusal: Story = {
  id: 'server-refusal',
  title: 'The server says no',
  notes:
    'The server answers 401 before any stream begins. The prompt is kept, and the notice gives both the cause and what to do about it.',
  refusal: { status: 401, message: 'invalid token' },
  scenarios: [exchange('List the open pull requests.', [])],
}

export const failures: StoryGroup = { name: 'Interruptions', stories: [stopped, dropped, modelError, serverRefusal] }
