// `node bench/snapshots.mjs [FILES]`, after a build. Measures what snapshots add to an exchange in a large repository.
// The same agent edits four files and adds one in each exchange. It runs in the folder twice: as a git repository, and with `.git` moved away.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { reach } from './printed-address.mjs'

const EXCHANGES = 9
const EDITS = 5
const pathOf = (index) => `packages/p${Math.floor(index / 500)}/m${Math.floor(index / 20)}/file-${index}.ts`

async function playAgent() {
  let prompts = 0
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method } = JSON.parse(line)
    if (method === 'session/prompt') {
      for (let edit = 1; edit < EDITS; edit++) appendFileSync(pathOf(edit * 97 + prompts++), `// ${Date.now()}\n`)
      writeFileSync(`${pathOf(prompts)}.${Date.now()}.md`, 'A new file.\n')
    }
    const result = { protocolVersion: 1, sessionId: crypto.randomUUID(), stopReason: 'end_turn' }
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
  }
}

function makeRepository(folder, files) {
  for (let index = 0; index < files; index++) {
    if (index % 20 === 0) mkdirSync(join(folder, pathOf(index), '..'), { recursive: true })
    const lines = Array.from({ length: 40 }, (_, line) => `export const value${line} = ${index * 7919 + line}\n`)
    writeFileSync(join(folder, pathOf(index)), lines.join(''))
  }
  writeFileSync(join(folder, '.gitignore'), 'node_modules\n*.log\n')
  mkdirSync(join(folder, 'node_modules'))
  writeFileSync(join(folder, 'node_modules/index.js'), '')
  const settings = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0']
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'Start'],
  ])
    execFileSync('git', [...settings, ...args], { cwd: folder })
}

/** Times each exchange from its prompt until its changes have been listed. */
async function measure(folder, dataDir, expectedFiles) {
  const agent = `"${process.execPath}" "${import.meta.filename}" agent`
  const upshot = join(import.meta.dirname, '../dist/launcher/upshot.js')
  const args = [upshot, '--acp', agent, '--port', '0', '--no-open', '--data-dir', dataDir]
  const launcher = spawn(process.execPath, args, { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] })
  const closed = once(launcher, 'close')
  try {
    const engine = await reach(launcher)
    async function call(path, body) {
      const init = body ? { method: 'POST', body: JSON.stringify(body) } : {}
      const response = await engine.call(path, init)
      if (!response.ok) throw new Error(await response.text())
      return response.status === 204 ? undefined : response.json()
    }
    const times = []
    let id
    for (let exchange = 1; exchange <= EXCHANGES; exchange++) {
      const start = performance.now()
      if (id) await call(`/conversations/${id}/prompts`, { text: 'Edit.' })
      else ({ id } = await call('/conversations', { text: 'Edit.' }))
      const ends = async () => (await call(`/conversations/${id}/entries`)).entries.filter(({ type }) => type === 'end')
      while ((await ends()).length < exchange) await sleep(10)
      const { files } = await call(`/conversations/${id}/changes?exchange=${exchange}`)
      if (files?.length !== expectedFiles)
        throw new Error(`Expected ${expectedFiles} changed files, not ${files?.length}.`)
      times.push(Math.round(performance.now() - start))
    }
    return times
  } finally {
    launcher.kill()
    await closed
  }
}

async function main(files) {
  const scratch = mkdtempSync(join(tmpdir(), 'upshot-bench-'))
  const folder = join(scratch, 'project')
  try {
    makeRepository(folder, files)
    const [first, ...later] = await measure(folder, join(scratch, 'with'), EDITS)
    const megabytes = Number.parseInt(execFileSync('du', ['-sm', join(scratch, 'with')], { encoding: 'utf8' }), 10)
    renameSync(join(folder, '.git'), join(scratch, 'git'))
    const [, ...plain] = await measure(folder, join(scratch, 'without'))
    const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1]
    console.log({
      files,
      firstMs: first,
      addedMs: median(later) - median(plain),
      later,
      plain,
      megabytes,
      load: loadavg()[0],
    })
  } finally {
    rmSync(scratch, { recursive: true })
  }
}

await (process.argv[2] === 'agent' ? playAgent() : main(Number(process.argv[2] ?? 50_000)))
