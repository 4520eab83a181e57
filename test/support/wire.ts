// docker-agent's frames, for streams that no recording or scenario gives. The root session is R.
export const sse = (...frames) =>
  frames
    .flat(Number.POSITIVE_INFINITY)
    .map((frame) =>
      frame === '[DONE]'
        ? 'data: [DONE]\n\n'
        : typeof frame === 'string'
          ? frame
          : `data: ${JSON.stringify(frame)}\n\n`,
    )
    .join('')

export function session(id, agent) {
  const own = { session_id: id, agent_name: agent }
  const call = (callId, name, args) => ({
    id: callId,
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  })
  const tool =
    (type) =>
    (callId, name, args = {}) => ({
      type,
      agent_name: agent,
      tool_call: call(callId, name, args),
      tool_definition: { name },
    })
  const self = {
    started: { type: 'stream_started', ...own },
    stopped: (reason = 'normal') => ({ type: 'stream_stopped', ...own, reason }),
    user: (message) => ({ type: 'user_message', session_id: id, message }),
    open: (prompt = 'Go.') => [{ type: 'team_info' }, self.user(prompt), self.started],
    text: (content) => ({ type: 'agent_choice', ...own, content }),
    added: { type: 'message_added', ...own },
    usage: (reason?, last = {}) => ({
      type: 'token_usage',
      ...own,
      usage: { last_message: reason && { finish_reason: reason, ...last } },
    }),
    finish: (reason?, last = {}) => [self.added, self.usage(reason, last)],
    says: (content) => [self.text(content), self.finish('stop')],
    partial: tool('partial_tool_call'),
    confirm: tool('tool_call_confirmation'),
    run: tool('tool_call'),
    calls: (...args) => [self.partial(...args), self.finish('tool_calls'), self.run(...args)],
    respond: (callId, response = 'ok', isError = false) => [
      { type: 'tool_call_response', agent_name: agent, tool_call_id: callId, response, result: { isError } },
      self.added,
    ],
    error: (error, code?) => ({ type: 'error', session_id: id, error, code }),
  }
  return self
}

export const R = session('R', 'root')

const TIME = '2026-01-01T00:00:00Z'
const entry = (agent_name, message, rest = {}) => ({ agent_name, message: { created_at: TIME, ...message }, ...rest })

export const stored = {
  user: (content, created_at = TIME) => entry('', { role: 'user', content, created_at }),
  implicit: (content = 'Please proceed.') => entry('', { role: 'user', content }, { implicit: true }),
  says: (agent, content, finish_reason = 'stop') => entry(agent, { role: 'assistant', content, finish_reason }),
  calls: (agent, ...calls) =>
    entry(agent, {
      role: 'assistant',
      finish_reason: 'tool_calls',
      tool_calls: calls.map(([id, name, args = {}]) => ({ id, function: { name, arguments: JSON.stringify(args) } })),
    }),
  result: (tool_call_id, content = 'ok', is_error = false) =>
    entry('root', { role: 'tool', tool_call_id, content, is_error }),
}

/** A server with one session, which answers its runs with the given bodies or responses, in order. */
export function replayAgent({ id = 'R', runs = [], history }) {
  const left = [...runs]
  return async (request) => {
    const route = `${request.method} ${new URL(request.url).pathname}`
    if (route === 'GET /api/agents') return Response.json([{ name: 'team' }])
    if (route === 'POST /api/sessions') return Response.json({ id })
    if (route === 'GET /api/sessions')
      return Response.json(history ? [{ id, title: 'Stored session', created_at: TIME }] : null)
    if (route === `GET /api/sessions/${id}` && history) return Response.json(history)
    if (route.endsWith('/resume')) return Response.json({})
    if (!route.includes('/agent/')) return Response.json({ message: 'Not Found' }, { status: 404 })
    const run = left.shift()
    return run instanceof Response ? run : new Response(run, { headers: { 'content-type': 'text/event-stream' } })
  }
}
