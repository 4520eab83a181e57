// Reads exchanges with very many calls or sub-agents through `upshot-chat/core`, and compares each with a tenth of it.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build, install, root } from '../scripts/prepare.mjs'
import { median } from './page/median.mjs'

install()
build()
const { createConversation } = await import(pathToFileURL(join(root, 'dist/core/core.js')))

const ROUNDS = 7
const MOST_RATIO = 12
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('')
const frame = (type, rest) => `data: ${JSON.stringify({ type, session_id: 'root', agent_name: 'root', ...rest })}\n\n`
const finish = (finish_reason, who) =>
  frame('message_added', who) +
  frame('token_usage', { ...who, usage: { last_message: { finish_reason, input_tokens: 9 } } })
const say = (content, who) => frame('agent_choice', { ...who, content }) + finish('stop', who)
const callFrame = (type, n, name) =>
  frame(type, { tool_call: { id: `call_${n}`, function: { name, arguments: `{"agent":"a${n}"}` } } })
const result = (n) => frame('tool_call_response', { tool_call_id: `call_${n}`, response: `Report ${n}` })
function child(n) {
  const who = { session_id: `child_${n}`, agent_name: `a${n}` }
  return frame('stream_started', who) + say(`Report ${n}`, who) + frame('stream_stopped', who)
}
const exchange = (work) =>
  frame('user_message', { message: 'Go.' }) +
  frame('stream_started') +
  work +
  say('Done.') +
  frame('stream_stopped', { reason: 'normal' })
const turn = (count, name, work = () => '') =>
  times(count, (n) => callFrame('partial_tool_call', n, name)) +
  finish('tool_calls') +
  times(count, (n) => callFrame('tool_call', n, name) + work(n) + result(n))
const delegation = (n) =>
  callFrame('partial_tool_call', n, 'transfer_task') +
  finish('tool_calls') +
  callFrame('tool_call', n, 'transfer_task') +
  child(n) +
  result(n)

const SHAPES = [
  ['Calls in one turn', 10_000, (count) => turn(count, 'read_file')],
  ['Sub-agents, one a turn', 3000, (count) => times(count, delegation)],
  ['Sub-agents of one turn', 3000, (count) => turn(count, 'transfer_task', child)],
]

/** CPU time, so that other work on the machine does not count. */
async function millisecondsFor(recording, calls) {
  const start = process.cpuUsage()
  let last
  for await (last of createConversation().read(recording));
  const { user, system } = process.cpuUsage(start)
  if (last.payload.response !== 'Done.' || last.payload.tools.length !== calls) throw new Error('It was read wrongly.')
  return (user + system) / 1000
}

const rows = {}
for (const [name, count, make] of SHAPES) {
  const [small, large] = [count / 10, count].map((size) => exchange(make(size)))
  const [tenths, wholes] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    tenths.push(await millisecondsFor(small, count / 10))
    wholes.push(await millisecondsFor(large, count))
  }
  const [tenth, whole] = [median(tenths), median(wholes)]
  rows[name] = {
    count,
    'a tenth, ms': Math.round(tenth),
    'all, ms': Math.round(whole),
    ratio: Number((whole / tenth).toFixed(1)),
  }
  if (whole / tenth > MOST_RATIO) process.exitCode = 1
}
console.table(rows)
