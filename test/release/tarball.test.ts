import { execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { build } from 'vite'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { capture } from '../support/captures'

const ROOT = join(import.meta.dirname, '../..')
const folder = mkdtempSync(join(tmpdir(), 'upshot-package-'))
const installed = join(folder, 'node_modules/upshot-chat')
// npm hands its settings to the scripts that it runs, and they would point the inner npm back at the project.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name)))
const run = (command, options = {}) =>
  execSync(command, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe', ...options })
let files
let tarball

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
  tarball = join(folder, packed.filename)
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
  ['react', ['zustand', 'markdown-it', 'shiki', 'tailwindcss', 'Grammars:']],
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

describe('the React library', () => {
  beforeAll(() => {
    mkdirSync(join(folder, 'node_modules/@types'))
    for (const name of ['react', 'react-dom', '@types/react'])
      symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name), 'junction')
  })
  const bundle = async (root, options) =>
    (await build({ root, logLevel: 'error', build: { write: false, reportCompressedSize: false, ...options } })).output

  test('publint and attw find nothing wrong with the package', () => {
    expect(run(`npx --no publint run "${tarball}" --strict`, { cwd: ROOT })).toMatch(/All good/)
    expect(run(`npx --no attw "${tarball}" --profile esm-only --no-color`, { cwd: ROOT })).toMatch(/upshot-chat\/react/)
  })

  test.each([
    ['Chat', 110_000, "import 'upshot-chat/react.css'"],
    ['useAgentChat', 45_000, ''],
  ])('%s adds at most %i bytes gzipped at first load', async (name, most, styles) => {
    writeFileSync(
      join(folder, `${name}.js`),
      `${styles}\nimport { ${name} } from 'upshot-chat/react'\nwindow.used = ${name}`,
    )
    const output = await bundle(folder, {
      rolldownOptions: { input: join(folder, `${name}.js`), external: /^react(-dom)?(\/|$)/ },
    })
    const first = new Set(output.filter(({ isEntry, fileName }) => isEntry || fileName.endsWith('.css')))
    for (const { imports = [] } of first)
      for (const file of output) if (imports.includes(file.fileName)) first.add(file)
    const bytes = [...first].reduce((sum, { code, source }) => sum + gzipSync(code ?? source).length, 0)
    console.info(`${name}: ${bytes} bytes`)
    expect(bytes).toBeLessThanOrEqual(most)
    expect(bytes).toBeGreaterThan(5000)
  })

  test('it imports nothing that React 18 lacks', () => {
    const code = files
      .filter((path) => /^dist\/react\/.*\.js$/.test(path))
      .map((path) => readFileSync(join(installed, path), 'utf8'))
    const names = code
      .flatMap((text) => [...text.matchAll(/import\s*\{([^}]*)\}\s*from\s*["']react["']/g)].map(([, list]) => list))
      .join()
    expect(names).toMatch(/\buseSyncExternalStore\b/)
    expect(names).not.toMatch(/\b(use|useEffectEvent|useActionState|useOptimistic|Activity)\b/)
  })

  test('it renders on a server', () => {
    writeFileSync(
      join(folder, 'server.js'),
      `import { createElement } from 'react'
      import { renderToString } from 'react-dom/server'
      import { Chat } from 'upshot-chat/react'
      console.log(renderToString(createElement(Chat, { url: '/api/chat' })))`,
    )
    expect(run('node server.js')).toMatch(/<textarea[^>]*aria-label="Message"/)
  })

  test('the example builds against the package', async () => {
    const output = await bundle(join(installed, 'examples/react-app'), { minify: false })
    expect(output.find(({ fileName }) => fileName.endsWith('.css')).source).toContain('.upshot')
  })

  test("the documentation's examples compile", () => {
    const page = readFileSync(join(installed, 'docs/react.md'), 'utf8')
    const names = [...page.matchAll(/```tsx\n([^]*?)```/g)].map(([, code], index) => {
      writeFileSync(join(folder, `doc-${index}.tsx`), code)
      return `doc-${index}.tsx`
    })
    expect(names.length).toBeGreaterThan(3)
    const tsc = join(ROOT, 'node_modules/typescript/bin/tsc')
    expect(
      run(`node "${tsc}" --strict --noEmit --jsx react-jsx --module nodenext --target es2022 ${names.join(' ')}`),
    ).toBe('')
  })
})
