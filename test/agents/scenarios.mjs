// What each agent is put through. A scenario is a conversation: for each prompt, the model's turns and the right result.
//
// A turn has `text`, `calls` or an `error`, and a `role` unless it is the root's. `hears` must be in what the model was
// sent since its last turn, and `remembers` anywhere in the history. A turn that `repeats` also answers retries.

export const PROJECT_FILES = { 'notes.txt': 'Ship on Friday.\n', 'old.log': 'Nothing of value.\n' }
export const QUESTION = { question: 'Which database?', options: ['Postgres', 'SQLite'] }
export const CHILD_TASK = 'Find the day in the notes file.'
export const CUT_TEXT = 'The history of Paris begins with the'

const MODEL_ERROR = 'The scripted model refused this request.'

const final = (answer, rest) => ({ state: 'final', event: 'Stop', reason: 'no_tool_calls', answer, ...rest })

/** An exchange whose last turn is its answer. */
const answered = (prompt, turns, { expected, ...rest } = {}) => ({
  prompt,
  turns,
  expected: final(turns.at(-1).text, expected),
  ...rest,
})

const reading = (read, role) => ({ role, text: 'I will read the notes first.', calls: [read] })

const readNotes = ({ read }) =>
  answered('What do the notes say?', [reading(read), { hears: 'Ship on Friday', text: 'The notes say Friday.' }], {
    expected: { outcome: 'ok' },
  })

const greeting = () => answered('Say hello.', [{ text: 'Hello! How can I help?' }])

const deleteLog = ({ remove }, reply, text, expected) =>
  answered('Delete the old log.', [{ text: 'That needs your approval.', calls: [remove] }, { text }], {
    reply,
    expected,
  })

/** `needs` names the entry of an agent's `calls` or `traits` without which it has no such scenario. */
const BASICS = [
  { name: 'tool', title: 'Tool', needs: 'read', exchanges: (calls) => [readNotes(calls)] },
  {
    name: 'follow-up',
    title: 'Second prompt',
    exchanges(calls) {
      const first = calls.read ? readNotes(calls) : greeting()
      const remembers = [first.prompt, first.expected.answer, ...(calls.read ? ['Ship on Friday'] : [])]
      return [first, answered('Say that again, briefly.', [{ remembers, text: 'Just what I said before.' }])]
    },
  },
  {
    name: 'sub-agent',
    title: 'Sub-agent',
    needs: 'delegate',
    exchanges: ({ delegate, awaitChild, read }) => [
      answered('Have a helper look it up.', [
        { text: 'I will ask a helper.', calls: [delegate] },
        ...(awaitChild ? [{ calls: awaitChild }] : []),
        reading(read, 'child'),
        { role: 'child', hears: 'Ship on Friday', text: 'Report: the day is Friday.' },
        { hears: 'Report: the day is Friday.', text: 'My helper says Friday.' },
      ]),
    ],
  },
  {
    name: 'approval',
    title: 'Approve',
    needs: 'remove',
    exchanges: (calls) => [deleteLog(calls, 'Approve', 'I deleted the log.', { outcome: 'ok', deletesLog: true })],
  },
  {
    name: 'rejection',
    title: 'Reject',
    needs: 'remove',
    exchanges: (calls) => [deleteLog(calls, 'Reject', 'I left the log alone.', { outcome: 'rejected' }), greeting()],
  },
  {
    name: 'question',
    title: 'Question',
    needs: 'ask',
    exchanges: ({ ask }) => [
      answered(
        'Set up a database.',
        [
          { text: 'I need to ask you first.', calls: [ask] },
          { hears: 'SQLite', text: 'SQLite it is.' },
        ],
        { reply: { question: QUESTION.question, choice: 'SQLite' } },
      ),
    ],
  },
  {
    name: 'error',
    title: 'Error',
    exchanges: ({ read, errorCause = MODEL_ERROR }) => [
      {
        prompt: 'Try the impossible.',
        turns: [...(read ? [{ calls: [read] }] : []), { error: MODEL_ERROR, repeats: true }],
        expected: { event: 'StopFailure', answer: '', cause: errorCause },
      },
      greeting(),
    ],
  },
  {
    name: 'cut',
    title: 'Cut answer',
    exchanges() {
      const expected = { state: 'cut-off', reason: 'length' }
      return [answered('Write a long essay.', [{ text: CUT_TEXT, cut: true, repeats: true }], { expected })]
    },
  },
  {
    name: 'continuation',
    title: 'Cut, then continued',
    needs: 'continuesCutText',
    exchanges() {
      const turns = [{ text: CUT_TEXT, cut: true }, { text: ' Parisii, a Celtic tribe.' }]
      return [answered('Write a long essay.', turns, { expected: { answer: CUT_TEXT + turns[1].text } })]
    },
  },
  {
    name: 'stop',
    title: 'Stop',
    exchanges() {
      const text = 'One, two, three, and on it goes.'
      const expected = { state: 'interrupted', event: 'StopFailure', reason: 'cancelled' }
      return [answered('Count for ever.', [{ text, staysOpen: true }], { expected, pressesStop: true }), greeting()]
    },
  },
  {
    name: 'compaction',
    title: 'Compact',
    needs: 'compact',
    exchanges: ({ compact }) => [
      greeting(),
      {
        prompt: compact,
        turns: [{ role: 'any', text: '<summary>We exchanged greetings.</summary>' }],
        expected: { event: 'Stop', answer: '', says: /compacted/i, neverSays: /No answer/ },
      },
      answered('What did we do?', [{ remembers: ['We exchanged greetings.'], text: 'We said hello.' }]),
    ],
  },
]

const BILLING = [
  { role: 'billing', text: 'Billing here. Let me check.', calls: [{ name: 'read_notes', args: {} }] },
  { role: 'billing', hears: 'Ship on Friday', text: 'Your order ships on Friday.' },
]

const handingOff = ({ handOff, speaksAfterHandoff }) => [
  { text: 'Billing will know.', calls: [handOff] },
  ...(speaksAfterHandoff ? [{ text: 'Over to billing.' }] : []),
]

/** Several agents share the work. An agent has one of these if its `shapes` gives the path that serves it. */
const SHAPES = [
  {
    name: 'router',
    title: 'Router',
    exchanges: () => [answered('When does my order ship?', [{ role: 'router', text: 'billing' }, ...BILLING])],
  },
  {
    name: 'handoff',
    title: 'Handoff',
    exchanges: (agent) => [answered('When does my order ship?', [...handingOff(agent), ...BILLING])],
  },
  {
    name: 'failed-handoff',
    title: 'Error after a handoff',
    shape: 'handoff',
    exchanges: (agent) => [
      {
        prompt: 'When does my order ship?',
        turns: [...handingOff(agent), BILLING[0], { role: 'billing', error: MODEL_ERROR, repeats: true }],
        expected: { event: 'StopFailure', answer: '' },
      },
    ],
  },
  {
    name: 'pipeline',
    title: 'Pipeline',
    exchanges: () => [
      answered('Should I go to Paris?', [
        { role: 'writer', text: 'Draft: paris nice, go.' },
        { role: 'editor', remembers: ['paris nice'], text: 'Paris is lovely this week, so go.' },
      ]),
    ],
  },
  {
    name: 'parallel',
    title: 'Parallel',
    exchanges: () => [
      answered('Can I get lamps in Oslo?', [
        { role: 'stock', text: 'Stock report: there are 7 lamps in the northern warehouse.' },
        { role: 'shipping', text: 'Shipping report: a parcel reaches Oslo in 3 days by road.' },
        { role: 'editor', remembers: ['7 lamps', '3 days'], text: 'We have 7 lamps, and they reach Oslo in 3 days.' },
      ]),
    ],
  },
  {
    name: 'loop',
    title: 'Review loop',
    exchanges({ endLoop }) {
      const answer = 'Paris is lovely this week, so go.'
      const turns = [
        { role: 'writer', text: 'Draft: paris nice, go.' },
        { role: 'critic', text: 'Use whole sentences.' },
        { role: 'writer', remembers: ['whole sentences'], text: answer },
        { role: 'critic', calls: [endLoop] },
      ]
      return [{ prompt: 'Should I go to Paris?', turns, expected: final(answer) }]
    },
  },
]

export const SCENARIO_GROUPS = { basics: BASICS, shapes: SHAPES }

/** The tools that the servers in `definitions` give their agents. */
export const SERVER_CALLS = {
  read: { name: 'read_notes', args: {} },
  remove: { name: 'delete_file', args: { path: 'old.log' } },
  delegate: { name: 'ask_helper', args: { task: CHILD_TASK } },
}

/** The tool of those servers whose framework can pause for a question. */
export const ASK_PERSON = { name: 'ask_person', args: { question: QUESTION.question } }

/** A limit states what the agent's wire allows in place of the right result, and that is then checked as strictly. */
export function scenariosOf({ calls = {}, traits = {}, shapes = {}, limits = {} }) {
  const abilities = { ...calls, ...traits }
  const had = [
    ...BASICS.filter(({ needs }) => !needs || abilities[needs]),
    ...SHAPES.filter(({ name, shape = name }) => shapes[shape]),
  ]
  return had.map((scenario) => {
    const { name, shape = name } = scenario
    const [first, ...rest] = scenario.exchanges(abilities)
    const { why: _, turns, expected, ...changes } = limits[name] ?? {}
    const limited = { ...first, ...changes, turns: turns?.(first.turns) ?? first.turns }
    return {
      name,
      path: shapes[shape],
      exchanges: [{ ...limited, expected: { ...first.expected, ...expected } }, ...rest],
    }
  })
}
