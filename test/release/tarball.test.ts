import { execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { capture } from '../support/captures'

const ROOT = join(import.meta.dirname, '../..')
const folder = mkdtempSync(join(tmpdir(), 'upshot-package-'))
const installed = join(folder, 'node_modules/upshot-chat')
// npm hands its settings to the scripts that it runs, and they would point the inner npm back at the project.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name)))
const run = (command, options = {}) =>
  execSync(command, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe', ...options })
let files

async function serving(...args) {
  const child = spawn(process.execPath, [join(installed, 'dist/launcher/upshot.js'), ...args, '--port', '0'], {
    cwd: folder,
  })
  const closed = once(child, 'close')
  onTestFinished(async () => {
    child.kill()
    await closed
  })
  return String(await once(child.stdout, 'data')).trim()
}

beforeAll(() => {
  const [packed] = JSON.parse(run(`npm pack --json --ignore-scripts --pack-destination "${folder}"`, { cwd: ROOT }))
  files = packed.files.map(({ path }) => path)
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}')
  run(`npm install --offline --no-audit --no-fund ./${packed.filename}`)
}, 180_000)
afterAll(() => rmSync(folder, { recursive: true }))

test('it holds no tests, fixtures or source maps, and installs nothing else', () => {
  const tops = new Set(files.map((path) => path.split('/')[0]))
  expect(tops).toEqual(
    new Set(['CHANGELOG.md', 'LICENSE', 'README.md', 'deploy', 'dist', 'docs', 'examples', 'package.json']),
  )
  expect(files.filter((path) => /\.(map|sse|jsonl|tsx)$|\.(test|spec)\.|(?<!\.d)\.ts$|\/\./.test(path))).toEqual([])
  expect(readdirSync(join(folder, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['upshot-chat'])
})

test.each([
  ['page', ['react', 'shiki', 'elkjs', '@fontsource-variable/inter', 'Grammars:']],
  ['static', ['react', 'idb', 'katex']],
  ['launcher', ['hono', '@agentclientprotocol/sdk']],
  ['core', ['eventsource-parser']],
])('dist/%s has the notices of what it bundles, and none is under the GPL', (part, names) => {
  const notices = readFileSync(join(installed, 'dist', part, 'THIRD-PARTY-NOTICES.md'), 'utf8')
  expect(names.filter((name) => !notices.includes(`\n## ${name} `))).toEqual([])
  expect(notices.match(/^(Licence|SPDX):.*GPL.*/gm)).toBeNull()
})

test('the installed command reads a recording', () => {
  const payload = JSON.parse(run('npx --no upshot read --json -', { input: capture('subagent.sse') }))
  expect(payload).toMatchObject({ hook_event_name: 'Stop', stop_reason: 'no_tool_calls' })
})

test('the installed command serves the page, and a conversation comes to its answer', async () => {
  writeFileSync(join(folder, 'config.toml'), '')
  const { origin: url, searchParams } = new URL(await serving('--data-dir', 'data', '--config', 'config.toml'))
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${searchParams.get('token')}` }
  const [script] = /\/assets\/[^"]+\.js/.exec(await (await fetch(url)).text())
  expect((await fetch(url + script)).headers.get('content-type')).toMatch(/javascript/)
  const body = JSON.stringify({ text: 'Hello', agent: 'assistant' })
  await fetch(`${url}/api/v1/conversations`, { method: 'POST', headers, body })
  const audit = async () => (await fetch(`${url}/api/v1/audit/export.jsonl`, { headers })).text()
  await expect.poll(audit, { timeout: 30_000 }).toContain('"stop_reason":"no_tool_calls"')
})

test('the example of the core prints an answer from a server', async () => {
  const url = await serving('mock', '--protocol', 'openai')
  copyFileSync(join(installed, 'examples/print-answer.mjs'), join(folder, 'print-answer.mjs'))
  const endpoint = `${new URL(url).origin}/v1/chat/completions`
  const [{ id: model }] = (await (await fetch(new URL('../models', endpoint))).json()).data
  const child = spawn(process.execPath, ['print-answer.mjs', endpoint, model, 'Hello'], { cwd: folder })
  expect(await text(child.stdout)).toMatch(/^\S[^]{20,}\n\[Stop: no_tool_calls\]\n$/)
})

test("the core needs neither Node nor React, and its types hold in a user's project", () => {
  expect(readFileSync(join(installed, 'dist/core/core.js'), 'utf8')).not.toMatch(/\bimport\s*[({"'*]|\brequire\(|node:/)
  writeFileSync(
    join(folder, 'use.ts'),
    `import type { AnswerState, Ask, Call, Conversation, Exchange, Fault, Outcome, ReadError, Reply, Source, Status, StopPayload, StopReason, Turn } from 'upshot-chat/core'
    declare const response: Response, prompt: string, draw: (text: string | undefined, turns: Turn[]) => void
    const audit = (payload: StopPayload): string | undefined => payload.stop_reason ?? payload.error_type
    ${/```js\n([^]*?)```/.exec(readFileSync(join(installed, 'docs/core.md'), 'utf8'))[1]}
    conversation.read(response.body)
    // @ts-expect-error
    const wrong: number | undefined = conversation.exchanges[0]?.payload?.response`,
  )
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc')
  expect(run(`node "${tsc}" --strict --noEmit --module nodenext --target es2022 use.ts`)).toBe('')
})

test('an older Node is told what it needs', () => {
  writeFileSync(join(folder, 'old.cjs'), "Object.defineProperty(process.versions, 'node', { value: '18.20.0' })")
  expect(() => run('node -r ./old.cjs node_modules/upshot-chat/dist/launcher/upshot.js --version')).toThrow(
    /this is Node 18\.20\.0, and Upshot needs 20\.19 or later/,
  )
})
