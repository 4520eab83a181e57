import { execFileSync, execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parseConfig } from '../../src/launcher/config/load-config'
import { scratchFolder } from '../support/scratch-folder'

const ROOT = join(import.meta.dirname, '../..')
const DOCS = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'))
const PAGES = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...DOCS.map((name) => `docs/${name}`)]
const FENCE = /^```(\w*) ?(.*)\n([^]*?)^```/gm

const read = (page) => readFileSync(join(ROOT, page), 'utf8')
const blocksOf = (page) => [...read(page).matchAll(FENCE)].map(([, language, file, code]) => ({ language, file, code }))
const proseOf = (page) => read(page).replace(FENCE, '')
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test.each(PAGES)('every link in %s leads to a file and a heading', (page) => {
  const links = [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
  ]
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor))
  })
  expect(broken.map(([link]) => link)).toEqual([])
})

test('the index lists every page', () => {
  expect(DOCS.filter((name) => name !== 'README.md' && !read('docs/README.md').includes(`(${name})`))).toEqual([])
})

const CONFIGURATIONS = PAGES.flatMap((page) =>
  blocksOf(page).flatMap(({ language, code }) => (language === 'toml' && code.startsWith('[') ? [[page, code]] : [])),
)

test.each(CONFIGURATIONS)('a configuration in %s is read without a warning', (_, code) => {
  const env = Object.fromEntries((code.match(/\b[A-Z]+_[A-Z_]+\b/g) ?? []).map((name) => [name, 'a-long-value']))
  expect(parseConfig('config.toml', code, env).warnings).toEqual([])
})

test('each command of the tutorial prints what the tutorial says', { timeout: 120_000 }, () => {
  const cwd = scratchFolder()
  const env = { PATH: process.env.PATH, HOME: cwd }
  const upshot = `upshot() { '${process.execPath}' '${ROOT}/dist/launcher/upshot.js' "$@"; }`
  const blocks = blocksOf('docs/tutorial.md')
  const printed = blocks.flatMap(({ language, code }, at) => {
    if (language === 'toml') writeFileSync(join(cwd, 'tutorial.toml'), code)
    if (language !== 'text') return []
    const output = execSync(`${upshot}\n${blocks[at - 1].code}`, { cwd, env, encoding: 'utf8', stdio: 'pipe' })
    return output.slice(0, code.trim().length)
  })
  expect(printed).toEqual(blocks.flatMap(({ language, code }) => (language === 'text' ? code.trim() : [])))
  expect(printed).toHaveLength(3)
})

test('the toy protocol builds, reads its frames and chats with its server', { timeout: 180_000 }, async () => {
  const cwd = scratchFolder()
  const node = (...args) =>
    execFileSync(process.execPath, args, { cwd, env: { PATH: process.env.PATH, HOME: cwd }, encoding: 'utf8' })
  for (const name of ['src', 'scripts', 'index.html', 'vite.config.ts', 'tsconfig.json', 'package.json', 'LICENSE'])
    cpSync(join(ROOT, name), join(cwd, name), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'))

  const blocks = blocksOf('docs/adding-a-protocol.md')
  const codeIn = (language) => blocks.find((it) => it.language === language).code
  mkdirSync(join(cwd, 'src/backends/toy'))
  for (const { file, code } of blocks.filter((it) => it.file)) writeFileSync(join(cwd, file), code)
  let registry = read('src/backends/protocols.ts')
  for (const [, before, added] of codeIn('diff').matchAll(/^ (.*\n)\+(.*\n)/gm))
    registry = registry.replace(before, before + added)
  writeFileSync(join(cwd, 'src/backends/protocols.ts'), registry)
  node('node_modules/vite/bin/vite.js', 'build', '--app')

  writeFileSync(join(cwd, 'toy.sse'), codeIn('text'))
  expect(node('dist/launcher/upshot.js', 'read', 'toy.sse')).toBe('Hello\n')

  // The page's own port may be in use here.
  const onFreePort = "listen(0, '127.0.0.1', function () { console.log(String(this.address().port)) })"
  writeFileSync(join(cwd, 'toy-server.mjs'), codeIn('js').replace("listen(8123, '127.0.0.1')", onFreePort))
  const server = spawn(process.execPath, ['toy-server.mjs'], { cwd })
  onTestFinished(() => void server.kill())
  const address = `127.0.0.1:${String(await once(server.stdout, 'data')).trim()}`
  expect(node('dist/launcher/upshot.js', 'run', address, '--protocol', 'toy', '--prompt', 'hi')).toBe('You said: hi\n')
})
