// What each agent is put through. A scenario is a conversation: for each prompt, the model's turns and the right result.
//
// A turn has `text`, `calls` or an `error`, and a `role` unless it is the root's. `hears` must be in what the model was
// sent since its last turn, and `remembers` anywhere in the history. A turn that `repeats` also answers retries.

export const PROJECT_FILES = { 'notes.txt': 'Ship on Friday.\n', 'old.log': 'Nothing of value.\n' }
/** In the form that the coding agents' question tools take. The person picks the second option of each. */
export const QUESTIONS = [
  ['Database', 'Which database?', 'Postgres', 'SQLite'],
  ['Size', 'Which size?', 'Small', 'Large'],
].map(([header, question, ...labels]) => ({
  header,
  question,
  options: labels.map((label) => ({ label, description: `Use ${label}.` })),
}))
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

const readNotes = ({ read, hidesCalls }) =>
  answered('What do the notes say?', [reading(read), { hears: 'Ship on Friday', text: 'The notes say Friday.' }], {
    expected: hidesCalls ? {} : { outcome: 'ok' },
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
    exchanges({ ask }) {
      const asked = QUESTIONS.slice(0, ask.args.questions?.length ?? 1)
      const reply = asked.map(({ question, options }) => ({ question, choice: options[1].label }))
      const turns = [
        { text: 'I need to ask you first.', calls: [ask] },
        { hears: reply.map(({ choice }) => choice), text: 'SQLite it is.' },
      ]
      return [answered('Set up a database.', turns, { reply })]
    },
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

/** Several agents share the work. An agent has one of these if it meets `needs`, or its `shapes` gives a path for it. */
const SHAPES = [
  {
    name: 'two-sub-agents',
    title: 'Two sub-agents',
    needs: 'delegatesInParallel',
    exchanges({ delegate }) {
      const other = JSON.parse(JSON.stringify(delegate).replace(CHILD_TASK, 'Find the place.'))
      const reports = ['Report: the day is Friday, as the notes have it.', 'Report: the place is Oslo, by the harbour.']
      return [
        answered('Have two helpers look it up.', [
          { text: 'I will ask two helpers.', calls: [delegate, other] },
          ...reports.map((text) => ({ role: 'child', text })),
          { hears: reports, text: 'Friday, in Oslo.' },
        ]),
      ]
    },
  },
  {
    name: 'child-approval',
    title: 'A sub-agent asks',
    needs: 'childAsks',
    exchanges({ delegate, awaitChild, remove }) {
      const turns = [
        { text: 'I will ask a helper.', calls: [delegate] },
        ...(awaitChild ? [{ calls: awaitChild }] : []),
        { role: 'child', text: 'That needs your approval.', calls: [remove] },
        { role: 'child', text: 'Report: the log is gone.' },
        { hears: 'Report: the log is gone.', text: 'My helper deleted the log.' },
      ]
      return [answered('Have a helper tidy up.', turns, { reply: 'Approve', expected: { deletesLog: true } })]
    },
  },
  {
    name: 'router',
    title: 'Router',
    exchanges: () => [answered('When does my order ship?', [{ role: 'router', text: 'billing' }, ...BILLING])],
  },
  {
    name: 'handoff',
    title: 'Handoff',
    exchanges: (agent) => [
      answered('When does my order ship?', [...handingOff(agent), ...BILLING]),
      answered('Thank you.', [{ role: 'any', text: 'You are welcome.' }]),
    ],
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

/** The model stops in the middle of the answer until the `mishap` has happened. */
function rejoining(calls, mishap) {
  const text = 'The notes say that we ship on Friday, and nothing in them says otherwise.'
  return [answered('What do the notes say?', [reading(calls.read), { text, holds: true }], { mishap }), greeting()]
}

/** A scenario's `afterwards` names what is done with its conversation once the exchanges have ended. */
const SESSIONS = [
  { name: 'network-cut', title: 'Network cut', needs: 'rejoins', exchanges: (calls) => rejoining(calls, 'cut') },
  { name: 'restart', title: 'Launcher restarted', needs: 'rejoins', exchanges: (calls) => rejoining(calls, 'SIGTERM') },
  { name: 'crash', title: 'Launcher killed', needs: 'rejoins', exchanges: (calls) => rejoining(calls, 'SIGKILL') },
  {
    name: 'history',
    title: 'History and fork',
    needs: 'keepsSessions',
    afterwards: 'loadAndFork',
    exchanges: (calls) => [readNotes(calls), greeting()],
  },
]

export const SCENARIO_GROUPS = { basics: BASICS, shapes: SHAPES, sessions: SESSIONS }

/** The tools that the servers in `definitions` give their agents. */
export const SERVER_CALLS = {
  read: { name: 'read_notes', args: {} },
  remove: { name: 'delete_file', args: { path: 'old.log' } },
  delegate: { name: 'ask_helper', args: { task: CHILD_TASK } },
}

/** The tool of those servers whose framework can pause for a question. */
export const ASK_PERSON = { name: 'ask_person', args: { question: QUESTIONS[0].question } }

/** A limit states what the agent's wire allows in place of the right result, and that is then checked as strictly. */
export function scenariosOf({ calls = {}, traits = {}, shapes = {}, limits = {} }) {
  const abilities = { ...calls, ...traits }
  const had = [
    ...[...BASICS, ...SESSIONS].filter(({ needs }) => !needs || abilities[needs]),
    ...SHAPES.filter(({ name, needs, shape = name }) => (needs ? abilities[needs] : shapes[shape])),
  ]
  return had.map((scenario) => {
    const { name, shape = name } = scenario
    const [first, ...rest] = scenario.exchanges(abilities)
    const { why: _, turns, expected, ...changes } = limits[name] ?? {}
    const limited = { ...first, ...changes, turns: turns?.(first.turns) ?? first.turns }
    return {
      name,
      path: shapes[shape],
      afterwards: scenario.afterwards,
      exchanges: [{ ...limited, expected: { ...first.expected, ...expected } }, ...rest],
    }
  })
}
