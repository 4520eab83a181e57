// Stored conversations, made of exchanges that a real launcher has logged.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { onAiSdk, withLauncher } from './launcher.mjs'

const SAMPLE = 19
const logOf = (folder, id) => join(folder, 'conversations', `${id}.jsonl`)

/** A log's tail takes its place in the conversation from the index of its prompts. */
function numbered(exchange, index) {
  const end = exchange.indexOf('\n')
  return JSON.stringify({ ...JSON.parse(exchange.slice(0, end)), index }) + exchange.slice(end)
}

async function send({ call }, id, text) {
  while ((await call('POST', `/conversations/${id}/prompts`, { text })).status === 409) await sleep(10)
}

async function rest({ call }, id) {
  const isBusy = async () => {
    const feed = (await call('GET', '/feed')).body.getReader()
    const { value } = await feed.read()
    await feed.cancel()
    return id in JSON.parse(/data: (.*)/.exec(Buffer.from(value).toString())[1]).running
  }
  while (await isBusy()) await sleep(20)
}

/** A conversation of `size` exchanges for each title. The last answer ends in the sentinel of its title. */
export async function seedConversations(folder, api, sizes) {
  const sample = await withLauncher(folder, onAiSdk(api), async (launcher) => {
    const { id } = await (await launcher.call('POST', '/conversations', { text: 'SEED 0 1' })).json()
    for (let index = 1; index < SAMPLE; index++) await send(launcher, id, `SEED ${index} ${index + 1}`)
    await rest(launcher, id)
    return id
  })
  const [first, ...samples] = readFileSync(logOf(folder, sample), 'utf8').split(/(?=^\{"at":\d+,"type":"prompt")/m)
  const header = JSON.parse(first.split('\n')[0])
  for (const [title, size] of Object.entries(sizes)) {
    const exchanges = Array.from({ length: size - 1 }, (_, index) => numbered(samples[index % SAMPLE], index))
    writeFileSync(logOf(folder, title), `${JSON.stringify({ ...header, id: title, title })}\n${exchanges.join('')}`)
  }
  await withLauncher(folder, onAiSdk(api), async (launcher) => {
    for (const title of Object.keys(sizes))
      await send(launcher, title, `SEED ${title} 1`).then(() => rest(launcher, title))
  })
  return (title) => logOf(folder, title)
}
