// Short forms of events. The root session is R.
export const prompt = (text = 'Go.', from = 'user') => ({ type: 'prompt', text, from })
export const root = (agent = 'root') => ({ type: 'session', id: 'R', agent })
export const child = (id, parentCallId, agent = 'helper') => ({
  type: 'session',
  id,
  agent,
  parentId: 'R',
  parentCallId,
})
export const text = (delta, sessionId = 'R') => ({ type: 'text', sessionId, delta })
export const reasoning = (delta, sessionId = 'R') => ({ type: 'reasoning', sessionId, delta })
export const call = (id, name = 'tool', sessionId = 'R') => ({ type: 'call', sessionId, id, name, argsDelta: '{}' })
export const finish = (reason, sessionId = 'R', usage?) => ({ type: 'finish', sessionId, reason, usage })
export const result = (callId, outcome = 'ok') => ({ type: 'result', callId, output: '', outcome })
export const ask = (callId) => ({
  type: 'ask',
  ask: { id: `ask-${callId}`, kind: 'approval', callId, tool: 'tool', args: '{}' },
})
export const end = (kind = 'done', rest = {}) => ({ type: 'end', kind, ...rest })
export const step = (id, name = 'tool') => [call(id, name), finish('tool_calls'), result(id)]

/** One event a second, after a prompt. */
export const timed = (...events) =>
  [prompt(), root(), ...events].flat().map((event, index) => ({ at: (index + 1) * 1000, ...event }))
