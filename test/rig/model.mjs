// A scripted OpenAI-style model, so that a real docker-agent can run with no provider.
// A scenario starts when a request ends with its prompt; each agent then plays its turns in order.
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'

const textOf = (message) =>
  Array.isArray(message.content) ? message.content.map((part) => part.text ?? '').join('') : (message.content ?? '')

export function startModel(scenarios) {
  let current
  let queues = {}
  let calls = 0
  const begin = (scenario) => {
    current = scenario
    queues = structuredClone(scenario.turns)
  }
  const spent = () => Object.values(queues).every((queue) => queue.length === 0)

  function nextTurn({ messages }) {
    const system = messages
      .filter((m) => m.role === 'system')
      .map(textOf)
      .join('\n')
    const agent = /You play (\w+)\./.exec(system)?.[1]
    if (!agent) return { text: /title/i.test(system) ? 'A short title' : 'Summary: the user asked about the notes.' }
    const scenario = scenarios.find((s) => s.prompt === textOf(messages.at(-1)).trim())
    if (scenario && (scenario !== current || spent())) begin(scenario)
    const queue = queues[agent] ?? []
    const index = queue.findIndex((turn) => !turn.when || JSON.stringify(messages).includes(turn.when))
    return index < 0 ? { status: 400, text: `the script has no turn left for ${agent}` } : queue.splice(index, 1)[0]
  }

  async function play(turn, response) {
    if (turn.status)
      return response
        .writeHead(turn.status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: { message: turn.text } }))
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const frame = (rest) =>
      response.write(
        `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', model: 'scripted', ...rest })}\n\n`,
      )
    const send = async (delta, finish_reason = null) => {
      frame({ choices: [{ index: 0, delta, finish_reason }] })
      await sleep(turn.pause ?? 3)
    }
    const pieces = (text = '') => text.match(/.{1,14}/gsu) ?? []
    for (const piece of pieces(turn.reasoning)) await send({ reasoning_content: piece })
    for (const piece of pieces(turn.text)) await send({ content: piece })
    for (const [index, [name, args]] of (turn.calls ?? []).entries()) {
      await send({
        tool_calls: [{ index, id: `call_${++calls}`, type: 'function', function: { name, arguments: '' } }],
      })
      for (const piece of JSON.stringify(args).match(/.{1,40}/gsu))
        await send({ tool_calls: [{ index, function: { arguments: piece } }] })
    }
    if (turn.drop) return response.destroy()
    const input = turn.input ?? 120
    const usage = { prompt_tokens: input, completion_tokens: 15, total_tokens: input + 15 }
    const finish = {
      choices: [{ index: 0, delta: {}, finish_reason: turn.finish ?? (turn.calls ? 'tool_calls' : 'stop') }],
    }
    if (turn.finish !== null) frame(turn.usage === 'with-finish' ? { ...finish, usage } : finish)
    if (turn.usage === undefined) frame({ choices: [], usage })
    response.end('data: [DONE]\n\n')
  }

  const requests = []
  const server = createServer(async (request, response) => {
    const chunks = await request.toArray()
    requests.push(JSON.parse(Buffer.concat(chunks).toString()))
    await play(nextTurn(requests.at(-1)), response)
  })
  return new Promise((resolve) =>
    server.listen(0, '127.0.0.1', () => resolve({ server, requests, port: server.address().port })),
  )
}
