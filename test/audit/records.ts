export const record = (number, rest = {}) => ({
  time: '2026-03-10T12:00:00.000Z',
  backend: 'mock',
  conversation_id: 'talk',
  exchange_id: `talk:${number}`,
  hook_event_name: 'Stop',
  cwd: '/work',
  stop_hook_active: false,
  stop_reason: 'no_tool_calls',
  response: 'Done.',
  last_assistant_message: 'Done.',
  prompt: `Prompt ${number}`,
  agent: 'root',
  tools: [],
  ...rest,
})

export const failure = (error_type) => ({ hook_event_name: 'StopFailure', stop_reason: undefined, error_type })

export const calls = (...uses) => ({
  tools: uses.map((use) => ({ name: use.split(':')[0], agent: 'root', outcome: use.split(':')[1] })),
})

export const jsonl = (...records) => records.map((one) => `${JSON.stringify(one)}\n`).join('')
