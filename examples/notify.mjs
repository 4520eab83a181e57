// Shows a desktop notice for any event. The text goes in as arguments, never as part of a script.
import { spawnSync } from 'node:child_process'
import { json } from 'node:stream/consumers'

const payload = await json(process.stdin)
const ENDINGS = { no_tool_calls: 'has answered', length: 'was cut off', refusal: 'refused to answer' }
const ending = payload.error_type
  ? 'did not finish'
  : (payload.response && ENDINGS[payload.stop_reason]) || 'gave no answer'
const title = payload.title ?? `${payload.agent ?? 'The agent'} ${ending}`
const body = (payload.body ?? payload.error_message ?? payload.response).slice(0, 200)

function show(command, args) {
  const { error, status } = spawnSync(command, args, { stdio: 'inherit' })
  if (error) console.error(`${command} cannot be run: ${error.code}`)
  process.exitCode = status === 0 ? 0 : 1
}

if (process.platform === 'darwin') {
  const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run']
  show('osascript', [...script.flatMap((line) => ['-e', line]), '--', title, body])
} else {
  // Some notification servers read the body as markup.
  show('notify-send', ['--app-name=Upshot', '--', title, body.replaceAll('&', '&amp;').replaceAll('<', '&lt;')])
}
