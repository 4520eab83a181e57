// Asks an OpenAI-compatible server, and prints the answer as it grows, then how it ended.
import { createConversation } from 'upshot-chat/core'

const [url, model, prompt] = process.argv.slice(2)
if (!prompt) {
  console.error('Usage: node print-answer.mjs http://127.0.0.1:8080/v1/chat/completions MODEL "PROMPT"')
  process.exit(2)
}
const response = await fetch(url, {
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify({ model, stream: true, messages: [{ role: 'user', content: prompt }] }),
})

let printed = ''
for await (const { answer, payload } of createConversation().read(response, { prompt })) {
  const text = answer?.text ?? ''
  // A draft is taken back when it turns out to be narration before a call.
  process.stdout.write(text.startsWith(printed) ? text.slice(printed.length) : `\n${text}`)
  printed = text
  if (payload) console.log(`\n[${payload.hook_event_name}: ${payload.stop_reason ?? payload.error_type}]`)
}
