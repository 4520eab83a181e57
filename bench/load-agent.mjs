// The backend of load.mjs. It holds every run until its parent says go, then streams numbered words on all of them.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout } from 'node:timers/promises'

const [count, rate, seconds] = process.argv.slice(2).map(Number)
const runs = []

function hold(id, response) {
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const send = (type, fields) => {
    const frame = { type, session_id: id, agent_name: 'root', timestamp: new Date().toISOString(), ...fields }
    response.write(`data: ${JSON.stringify(frame)}\n\n`)
  }
  send('stream_started')
  if (runs.push({ send, response, sent: 0 }) === count) process.send('held')
}

const server = createServer((request, response) => {
  request.resume()
  const json = (body, status = 200) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  const [, id] = /^\/api\/sessions\/([^/]+)\/agent\//.exec(request.url) ?? []
  if (id) hold(id, response)
  else if (request.url === '/api/agents') json([{ name: 'load' }])
  else if (request.url === '/api/sessions') json(request.method === 'POST' ? { id: randomUUID() } : [])
  else json({ message: 'Not Found' }, 404)
})
process.on('disconnect', () => process.exit())
await once(server.listen(0, '127.0.0.1'), 'listening')
process.send(`http://127.0.0.1:${server.address().port}`)
await once(process, 'message')

// Words are due by the clock, so a slow launcher gets no less load. The runs are out of step, as real ones are.
const total = rate * seconds
const start = performance.now()
while (runs.some(({ sent }) => sent < total)) {
  const due = ((performance.now() - start) / 1000) * rate
  for (const [index, run] of runs.entries()) {
    while (run.sent < Math.min(total, due - index / count)) run.send('agent_choice', { content: `word${run.sent++} ` })
  }
  await setTimeout(2)
}
for (const { send, response } of runs) {
  send('message_added')
  send('token_usage', { usage: { last_message: { finish_reason: 'stop' } } })
  send('stream_stopped', { reason: 'normal' })
  response.end()
}
process.send(runs.reduce((sum, { sent }) => sum + sent, 0))
