// For each recording of the real server, a script that should make the mock send the same.
import type { AgentConfig } from '../../src/mock/configs'
import type { Call, Turn } from '../../src/mock/scenario'
import { gate } from '../support/gate'

export type RecordedScript = {
  turns: Turn[]
  config?: string
  replies?: string[]
  /** The real server's order depends on its scheduler, so only the events themselves are compared. */
  concurrent?: true
}

export const RECORDED_CONFIGS: AgentConfig[] = [
  { id: 'team', description: '', agents: ['root', 'researcher', 'writer', 'checker'], toolless: ['writer'] },
  { id: 'desk', description: '', agents: ['triage', 'billing'] },
  { id: 'bare', description: '', agents: ['root'], toolless: ['root'] },
]

const call = (name: string, rest: Partial<Call> = {}): Call => ({ name, args: {}, result: 'ok', ...rest })
const read = call('read_file', { meta: {} })
const think = call('think')
const shell = (...output: string[]) => call('shell', { approval: true, output })
const transfer = (agent: string, ...turns: Turn[]) => call('transfer_task', { child: { agent, turns } })
const fail = { message: 'bad request' }

function background(): Turn[] {
  const [started, finished] = [gate(), gate()]
  const finish = async () => void setImmediate(finished.open)
  const child = { agent: 'writer', turns: [{ text: [started.hold, 'Fridays are for shipping.'], hold: finish }] }
  const sleep = () => {
    started.open()
    return finished.hold()
  }
  return [
    { calls: [call('run_background_agent', { approval: true, child })] },
    { calls: [{ ...shell(), hold: sleep }] },
    { text: 'The writer is on it.' },
  ]
}

export const RECORDED_SCRIPTS: Record<string, RecordedScript> = {
  plain: { turns: [{ text: 'Hello! How can I help?' }] },
  approve: { turns: [{ text: 'I will run wc.', calls: [shell('1 notes.txt\n')] }, { text: 'It has one line.' }] },
  reject: {
    replies: ['reject'],
    turns: [{ text: 'Deleting them now.', calls: [shell()] }, { text: 'Understood, I left the notes alone.' }],
  },
  'two-approvals': {
    concurrent: true,
    replies: ['approve', 'reject'],
    turns: [{ calls: [shell('one\n'), shell('two\n')] }, { text: 'One ran and one was refused.' }],
  },
  coding: {
    concurrent: true,
    turns: [
      { calls: [call('create_todos', { meta: [] })] },
      { text: 'The operator is wrong.', calls: [call('edit_file', { approval: true })] },
      { calls: [call('update_todos', { meta: [] }), shell('source\n', 'no tests\n')] },
      { text: 'Fixed `sum`:\n\n```js\nexport const sum = (a, b) => a + b\n```\n\nThere are no tests yet.' },
    ],
  },
  subagent: {
    turns: [
      {
        text: 'I will delegate this.',
        calls: [transfer('researcher', { text: 'Reading.', calls: [read] }, { text: 'The date is Friday.' })],
      },
      { text: 'The researcher says Friday.' },
    ],
  },
  nested: {
    turns: [
      {
        calls: [
          transfer(
            'researcher',
            { calls: [shell('Ship on Friday.\n')] },
            { text: 'Passing it on.', calls: [transfer('checker', { calls: [read] }, { text: 'Friday is right.' })] },
            { text: 'Friday, says the checker.' },
          ),
        ],
      },
      { text: 'Friday, and it was checked.' },
    ],
  },
  'subagent-fails': {
    turns: [{ calls: [transfer('writer', { fail })] }, { text: 'The writer failed, so here is mine: ship it.' }],
  },
  skill: {
    turns: [
      {
        calls: [
          call('run_skill', {
            approval: true,
            child: { agent: 'root', turns: [{ calls: [read] }, { text: 'The notes look fine.' }] },
          }),
        ],
      },
      { text: 'The review found nothing.' },
    ],
  },
  background: { turns: background() },
  handoff: {
    config: 'desk',
    turns: [
      { text: 'Passing you to billing.', calls: [call('handoff')] },
      { agent: 'billing', text: 'I have refunded one charge.' },
    ],
  },
  'forced-handoff': {
    turns: [{ text: 'Facts: ship, Friday.' }, { agent: 'writer', text: 'The plan is to ship on Friday.' }],
  },
  'stop-with-calls': { turns: [{ text: 'Peeking.', calls: [read], finish: 'stop' }, { text: 'They say Friday.' }] },
  'empty-last-turn': { turns: [{ text: 'The answer is Friday.', calls: [think] }] },
  empty: { turns: [{}] },
  length: { turns: [{ text: 'This answer is cut o', finish: 'length' }] },
  refusal: { turns: [{ text: 'I cannot help with that.', finish: 'refusal' }] },
  'content-filter': { turns: [{ text: 'The first wording', finish: 'content_filter' }, { text: 'A milder wording.' }] },
  'no-usage': { turns: [{ text: 'No usage here.', finish: null }, {}] },
  'no-finish-reason': { turns: [{ text: 'First try.', finish: null }, { text: 'Second try.' }] },
  'model-error': { turns: [{ text: 'Looking.', calls: [read] }, { fail }] },
  retry: { turns: [{ retry: 'The notes sa', text: 'The notes say Friday.' }] },
  fallback: { config: 'bare', turns: [{ fallback: 'The first mod', text: 'The spare model answers.' }] },
  'limit-approve': { turns: [{ calls: [think] }, { calls: [think] }, { iterationLimit: 2, text: 'Thought enough.' }] },
  'limit-decline': {
    replies: ['reject'],
    turns: [{ calls: [think] }, { text: 'Still thinking.', calls: [think] }, { iterationLimit: 2, text: 'Unsaid.' }],
  },
  form: {
    turns: [
      { calls: [call('user_prompt', { ask: { message: 'Which day?', title: 'Release', schema: {} } })] },
      { text: 'Friday it is.' },
    ],
  },
  compaction: {
    turns: [
      { text: 'Reading.', calls: [read] },
      { compaction: 'A summary.', text: 'Still Friday.' },
    ],
  },
  disconnect: { turns: [{ text: 'On and on it goes. On and on it goes. On a', drop: true }] },
}
