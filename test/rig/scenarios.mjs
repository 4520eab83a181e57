// What the scripted model says to each prompt, and what the recorder answers when it is asked.
const read = (path = 'notes.txt') => ['read_file', { path }]
const shell = (cmd) => ['shell', { cmd }]
const think = (thought) => ['think', { thought }]
const transfer = (agent, task) => ['transfer_task', { agent, task, expected_output: 'One sentence.' }]

export const scenarios = [
  { name: 'plain', prompt: 'Say hello.', turns: { root: [{ text: 'Hello! How can I help?' }] } },
  {
    name: 'tools',
    untitled: true,
    prompt: 'What is in the notes?',
    turns: {
      root: [
        {
          reasoning: 'I should look before I answer.',
          text: 'Let me look around first.',
          calls: [['list_directory', { path: '.' }], read()],
        },
        { text: 'One more file to check.', calls: [read('missing.txt')] },
        { text: 'The notes say: **ship on Friday**.' },
      ],
    },
  },
  {
    name: 'coding',
    prompt: 'Fix the sum function.',
    replies: ['approve', 'approve'],
    turns: {
      root: [
        { calls: [['create_todos', { descriptions: ['Fix the operator', 'Check the file'] }]] },
        {
          text: 'The operator is wrong.',
          calls: [['edit_file', { path: 'sum.js', edits: [{ oldText: 'a - b', newText: 'a + b' }] }]],
        },
        {
          calls: [
            ['update_todos', { updates: [{ id: 'todo_1', status: 'completed' }] }],
            shell('cat sum.js; sleep 0.2; printf "\\033[31mno tests\\033[0m\\n"; exit 3'),
          ],
        },
        { text: 'Fixed `sum`:\n\n```js\nexport const sum = (a, b) => a + b\n```\n\nThere are no tests yet.' },
      ],
    },
  },
  {
    name: 'approve',
    prompt: 'Count the lines.',
    replies: ['approve'],
    turns: { root: [{ text: 'I will run wc.', calls: [shell('wc -l notes.txt')] }, { text: 'It has one line.' }] },
  },
  {
    name: 'reject',
    prompt: 'Delete the notes.',
    replies: [{ confirmation: 'reject', reason: 'Keep them' }],
    turns: {
      root: [
        { text: 'Deleting them now.', calls: [shell('rm notes.txt')] },
        { text: 'Understood, I left the notes alone.' },
      ],
    },
  },
  {
    name: 'two-approvals',
    prompt: 'Run both commands.',
    replies: ['approve', 'reject'],
    turns: { root: [{ calls: [shell('echo one'), shell('echo two')] }, { text: 'One ran and one was refused.' }] },
  },
  {
    name: 'subagent',
    prompt: 'Ask the researcher.',
    turns: {
      root: [
        { text: 'I will delegate this.', calls: [transfer('researcher', 'Read the notes.')] },
        { text: 'The researcher says Friday.' },
      ],
      researcher: [{ text: 'Reading.', calls: [read()] }, { text: 'The date is Friday.' }],
    },
  },
  {
    name: 'nested',
    prompt: 'Have it checked twice.',
    replies: ['approve'],
    turns: {
      root: [
        { calls: [transfer('researcher', 'Find the date and have it checked.')] },
        { text: 'Friday, and it was checked.' },
      ],
      researcher: [
        { calls: [shell('cat notes.txt')] },
        { text: 'Passing it on.', calls: [transfer('checker', 'Check Friday.')] },
        { text: 'Friday, says the checker.' },
      ],
      checker: [{ calls: [read()] }, { text: 'Friday is right.' }],
    },
  },
  {
    name: 'parallel-refused',
    prompt: 'Try both at once.',
    turns: {
      root: [
        { calls: [transfer('researcher', 'Read the notes.'), transfer('writer', 'Write a slogan.')] },
        { text: 'Only one of them ran.' },
      ],
      researcher: [{ text: 'The date is Friday.', pause: 15 }],
      writer: [{ text: 'Fridays are for shipping.', pause: 15 }],
    },
  },
  {
    name: 'parallel-subagents',
    config: 'pair',
    prompt: 'Ask both at once.',
    turns: {
      root: [
        { calls: [transfer('researcher', 'Read the notes.'), transfer('writer', 'Write a slogan.')] },
        { text: 'That is what came back.' },
      ],
      researcher: [{ text: 'Reading the notes now.', calls: [read()], pause: 15 }, { text: 'The date is Friday.' }],
      writer: [{ text: 'Fridays are for shipping, and so say all of us.', pause: 15 }],
    },
  },
  {
    name: 'subagent-fails',
    prompt: 'Ask the writer.',
    turns: {
      root: [
        { calls: [transfer('writer', 'Write a slogan.')] },
        { text: 'The writer failed, so here is mine: ship it.' },
      ],
      writer: [{ status: 400, text: 'bad request' }],
    },
  },
  {
    name: 'handoff',
    config: 'desk',
    prompt: 'I was charged twice.',
    turns: {
      triage: [{ text: 'Passing you to billing.', calls: [['handoff', { agent: 'billing' }]] }],
      billing: [{ text: 'I have refunded one charge.' }],
    },
  },
  {
    name: 'forced-handoff',
    config: 'pipeline',
    prompt: 'Summarise the plan.',
    turns: {
      root: [{ text: 'Facts: ship, Friday.' }],
      writer: [{ text: 'The plan is to ship on Friday.' }],
    },
  },
  {
    name: 'background',
    config: 'background',
    prompt: 'Start the writer in the background.',
    replies: ['approve', 'approve'],
    turns: {
      root: [
        { calls: [['run_background_agent', { agent: 'writer', task: 'Write a slogan.' }]] },
        { calls: [shell('sleep 0.5')] },
        { text: 'The writer is on it.' },
      ],
      writer: [{ text: 'Fridays are for shipping.' }],
    },
  },
  {
    name: 'skill',
    config: 'skills',
    prompt: 'Use the review skill.',
    replies: ['approve'],
    turns: {
      root: [
        { calls: [['run_skill', { name: 'review', task: 'Review the notes.' }]] },
        { calls: [read()] },
        { text: 'The notes look fine.' },
        { text: 'The review found nothing.' },
      ],
    },
  },
  {
    name: 'stop-with-calls',
    prompt: 'Peek at the notes.',
    turns: { root: [{ text: 'Peeking.', calls: [read()], finish: 'stop' }, { text: 'They say Friday.' }] },
  },
  {
    name: 'empty-last-turn',
    prompt: 'Answer, then take a note.',
    turns: { root: [{ text: 'The answer is Friday.', calls: [think('Answered.')] }, { text: '' }] },
  },
  { name: 'empty', prompt: 'Say nothing.', turns: { root: [{ text: '' }] } },
  {
    name: 'length',
    prompt: 'Write at length.',
    turns: { root: [{ text: 'This answer is cut o', finish: 'length', usage: 'with-finish' }] },
  },
  {
    name: 'refusal',
    prompt: 'Ask something forbidden.',
    turns: { root: [{ text: 'I cannot help with that.', finish: 'refusal', usage: 'with-finish' }] },
  },
  {
    name: 'content-filter',
    prompt: 'Trip the filter.',
    turns: { root: [{ text: 'The first wording', finish: 'content_filter' }, { text: 'A milder wording.' }] },
  },
  {
    name: 'no-usage',
    prompt: 'Answer with no usage.',
    turns: { root: [{ text: 'No usage here.', usage: false }, { text: '' }] },
  },
  {
    name: 'no-finish-reason',
    prompt: 'Answer with no finish reason.',
    turns: { root: [{ text: 'First try.', finish: null, usage: false }, { text: 'Second try.' }] },
  },
  {
    name: 'model-error',
    prompt: 'Break the model.',
    turns: {
      root: [
        { text: 'Looking.', calls: [read()] },
        { status: 400, text: 'bad request' },
      ],
    },
  },
  {
    name: 'retry',
    prompt: 'Drop the line once.',
    turns: { root: [{ text: 'The notes sa', drop: true }, { text: 'The notes say Friday.' }] },
  },
  {
    name: 'fallback',
    config: 'fallback',
    prompt: 'Use the spare model.',
    turns: { root: [{ text: 'The first mod', drop: true }, { text: 'The spare model answers.' }] },
  },
  {
    name: 'limit-approve',
    config: 'limited',
    prompt: 'Think three times.',
    replies: ['approve'],
    turns: { root: [{ calls: [think('One.')] }, { calls: [think('Two.')] }, { text: 'Thought enough.' }] },
  },
  {
    name: 'limit-decline',
    config: 'limited',
    prompt: 'Think for ever.',
    replies: ['reject'],
    turns: { root: [{ calls: [think('One.')] }, { text: 'Still thinking.', calls: [think('Two.')] }] },
  },
  {
    name: 'form',
    prompt: 'Ask me which day.',
    form: { action: 'accept', content: { day: 'Friday', notify: true } },
    turns: {
      root: [
        {
          calls: [
            [
              'user_prompt',
              {
                message: 'Which day?',
                title: 'Release',
                schema: {
                  type: 'object',
                  required: ['day'],
                  properties: { day: { type: 'string', enum: ['Monday', 'Friday'] }, notify: { type: 'boolean' } },
                },
              },
            ],
          ],
        },
        { text: 'Friday it is.' },
      ],
    },
  },
  {
    name: 'steer',
    prompt: 'Read the notes slowly.',
    during: ['steer', 'In French, please.'],
    turns: {
      root: [{ text: 'Reading them now, slowly.', calls: [read()], pause: 60 }, { text: 'Livraison vendredi.' }],
    },
  },
  {
    name: 'follow-up',
    prompt: 'Name the day slowly.',
    during: ['followup', 'And the time?'],
    turns: { root: [{ text: 'The day is Friday.', pause: 80 }, { text: 'At noon.' }] },
  },
  {
    name: 'compaction',
    prompt: 'Fill the context.',
    turns: { root: [{ text: 'Reading.', calls: [read()], input: 19500 }, { text: 'Still Friday.' }] },
  },
  {
    name: 'cached',
    config: 'cached',
    prompt: 'What is two and two?',
    laterPrompts: ['What is two and two?'],
    turns: { root: [{ text: 'Four.' }] },
  },
  {
    name: 'two-exchanges',
    prompt: 'Who knows the date?',
    laterPrompts: ['Thanks. Anything else?'],
    turns: {
      root: [
        { calls: [transfer('writer', 'Name the date.')] },
        { text: 'The writer does: Friday.' },
        { text: 'Nothing else.' },
      ],
      writer: [{ text: 'Friday.' }],
    },
  },
  {
    name: 'disconnect',
    prompt: 'Talk for a long time.',
    abortAfter: 3,
    turns: { root: [{ text: 'On and on it goes. '.repeat(40), pause: 50 }] },
  },
]
