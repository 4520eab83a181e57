// The scripted model. It plays the turns that it was last given, in order for each role.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { MODEL_APIS, withIds } from './model-apis.mjs'

const JSON_TYPE = { 'content-type': 'application/json' }

/**
 * A server in this folder names each of its agents in the system prompt. A coding agent's prompts are its own, so its
 * child is known by never having seen the person's prompt, and a request for a title by having no tools.
 */
function roleOf({ system, hasTools, messages }, prompt) {
  const named = /You play (\w+)\./.exec(system)?.[1]
  if (named || !hasTools) return named
  return messages.some(({ json }) => json.includes(prompt)) ? 'root' : 'child'
}

/** A turn is played only if the agent passed on what it depends on, so a lost result or history changes the answer. */
function missingInput({ hears = [], remembers = [] }, { messages }) {
  const latest = messages.slice(messages.findLastIndex(({ fromModel }) => fromModel) + 1)
  const has = (list, text) => list.some(({ json }) => json.includes(text))
  return [hears].flat().find((text) => !has(latest, text)) ?? remembers.find((text) => !has(messages, text))
}

export async function startModel() {
  let script = { prompt: '', turns: [] }
  const requests = []
  let release

  function nextTurn(request) {
    const role = roleOf(request, script.prompt)
    const turn = script.turns.find((it) => [role, 'any'].includes(it.role ?? 'root') && (!it.played || it.repeats))
    if (!turn) return role ? { error: `The script has no turn left for ${role}.` } : { text: 'A short title' }
    turn.played = true
    const missing = missingInput(turn, request)
    if (missing) return { text: `The model was never told: ${missing}` }
    return typeof turn.calls === 'function' ? { ...turn, calls: turn.calls(request.messages.at(-1).json) } : turn
  }

  const server = createServer(async (incoming, response) => {
    const [path] = incoming.url.split('?')
    const api = MODEL_APIS.find((it) => it.path.test(path))
    if (!api || incoming.method !== 'POST') return response.writeHead(404, JSON_TYPE).end('{}')
    const body = JSON.parse(Buffer.concat(await incoming.toArray()).toString())
    const request = api.read(body, path)
    const turn = withIds(nextTurn(request))
    requests.push({ path, body, turn })
    if (turn.error) return response.writeHead(400, JSON_TYPE).end(JSON.stringify(api.error(turn.error)))
    if (!request.streams) return response.writeHead(200, JSON_TYPE).end(JSON.stringify(api.whole(turn)))
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const frames = [...api.stream(turn)]
    response.on('close', () => (turn.wasClosed = true))
    for (const [index, frame] of frames.entries()) {
      if (turn.holds && index === Math.ceil(frames.length / 2)) await new Promise((resolve) => (release = resolve))
      response.write(frame)
      // The pause lets agents that run in parallel interleave their text.
      await sleep(15)
    }
    if (!turn.staysOpen) response.end(api.finish(turn).join(''))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    load(prompt, turns) {
      script = { prompt, turns: turns.map((turn) => ({ ...turn })) }
    },
    /** Lets the turn that `holds` go on. */
    release: () => release(),
    unplayed: () => script.turns.filter(({ played }) => !played),
    stop: () => server.close().closeAllConnections(),
  }
}
