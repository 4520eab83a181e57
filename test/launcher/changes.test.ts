import { execSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createMemoryAudit } from '../../src/engine/audit/memory-audit'
import { createEngine } from '../../src/engine/engine'
import { createFileStore } from '../../src/launcher/file-store'
import { createWorkspace } from '../../src/launcher/workspace/create-workspace'
import { ProjectLister } from '../../src/launcher/workspace/project-lister'
import { UNDO_MS } from '../../src/transcript/limits'
import { eventually, pageOf } from '../support/engine'
import { contentsOf, git, makeRepository, writeFiles } from '../support/repository'
import { scratchFolder } from '../support/scratch-folder'

const LINES = Array.from({ length: 20 }, (_, line) => `line ${line}\n`).join('')
const FILES = { 'a.txt': 'one\n', 'src/b.txt': LINES, '.gitignore': '.env\nbuild/\n*.log\n' }
const SUBMODULE =
  'git init -q lib; echo x > lib/x; git -C lib add x; git -C lib -c user.name=a -c user.email=a@example.com commit -qm x; git add lib'

/** A real repository, and an engine whose agent runs each prompt in a shell. Words after `#` are paths that a tool names. */
function start({ setUp = '', dataDir = scratchFolder(), inside = '' } = {}) {
  const root = realpathSync(scratchFolder())
  const shell = (command, cwd = root) => execSync(command, { cwd, stdio: 'pipe' })
  makeRepository(root, FILES)
  writeFiles(root, { '.env': 'SECRET=1\n', 'build/out.js': 'built\n' })
  if (setUp) shell(setUp)
  const inputs = []
  const clock = { ahead: 0 }
  const backend = {
    protocol: 'acp',
    runsHere: true,
    check: async () => {},
    create: async ({ cwd }) => ({ id: crypto.randomUUID(), cwd }),
    async *run(input, signal) {
      const { sessionId, text, cwd } = input
      inputs.push(input)
      yield { at: 1, type: 'session', id: sessionId, agent: 'coder' }
      if (text === 'wait') await new Promise((resolve) => signal.addEventListener('abort', resolve))
      shell(text, cwd)
      for (const path of text.split(' # ')[1]?.split(' ') ?? []) {
        yield {
          at: 1,
          type: 'call',
          sessionId,
          id: path,
          name: 'edit',
          kind: 'edit',
          argsDelta: JSON.stringify({ path }),
        }
        yield { at: 1, type: 'result', callId: path, output: '', outcome: 'ok' }
      }
      yield { at: 1, type: 'end', kind: 'done' }
    },
  }
  const data = dataDir.startsWith('/') ? dataDir : join(root, dataDir)
  const engine = createEngine({
    store: createFileStore(data),
    workspace: createWorkspace(data),
    audit: createMemoryAudit(),
    connections: [{ id: 'coder', open: async () => backend }],
    now: () => Date.now() + clock.ahead,
    newId: () => crypto.randomUUID(),
    host: { keepsRuns: true, canConnect: true, cwd: '/' },
  })
  onTestFinished(() => engine.close())
  const page = pageOf((path, init) => engine.fetch(new Request(`http://engine${path}`, init)))
  const get = (path) => page.client.request('GET', path)
  const idle = () => eventually(() => expect(engine.liveRuns()).toBe(0))

  async function run(command, waits = true) {
    const chat = await page.start(command, { cwd: join(root, inside) })
    if (waits) await chat.ended()
    const at = `/conversations/${chat.id}`
    const changes = (query = '?exchange=1') => get(`${at}/changes${query}`)
    async function revert({ paths, isAtOnce, ...rest } = {}) {
      if (!isAtOnce) await idle()
      paths ??= (await changes()).files.filter(({ unsaved }) => !unsaved).map(({ path }) => path)
      await page.client.request('POST', `${at}/reverts`, { exchange: 1, paths, ...rest })
    }
    const list = async (query) =>
      (await changes(query)).files.map(({ how, unsaved, path }) => `${unsaved ?? how} ${path}`)
    return { ...chat, at, changes, revert, list }
  }
  return { root, data, shell, run, get, inputs, clock, client: page.client }
}

test.each([
  [
    'an edit, a new file and a deletion',
    '',
    'echo two >> a.txt; mkdir new; echo x > new/c.txt; rm src/b.txt',
    ['modified a.txt', 'added new/c.txt', 'deleted src/b.txt'],
  ],
  ['an edit of the same size, at once', '', 'echo two > a.txt', ['modified a.txt']],
  ['a rename', '', 'mv src/b.txt c.txt', ['renamed c.txt']],
  [
    'work that was never committed',
    'echo mine >> a.txt; echo mine > draft.txt',
    'git checkout a.txt; rm draft.txt',
    ['modified a.txt', 'deleted draft.txt'],
  ],
  ['a new file in an untracked folder', 'mkdir d; echo x > d/x', 'echo y > d/y', ['added d/y']],
  ['a new file beside ignored ones', 'mkdir -p d/e; echo x > d/e/x.log', 'echo y > d/e/y', ['added d/e/y']],
  ['a name that git could read as a pattern', '', 'echo x > :a; echo x > "*"', ['added *', 'added :a']],
  ['a file moved over another', '', 'mv src/b.txt a.txt', ['modified a.txt', 'deleted src/b.txt']],
  ['a copy of an older file', '', 'cat .env > copy', ['added copy']],
  ['a binary file', "printf 'a\\0b' > i.png", "printf 'a\\0\\377' > i.png", ['modified i.png']],
  [
    'line endings under attributes',
    "echo '* text eol=lf ident' > .gitattributes; printf 'a\\r\\n$Id: x $\\n' > a.txt",
    "printf 'a\\n$Id$\\n' > a.txt",
    ['modified a.txt'],
  ],
  ['the executable bit', '', 'chmod +x a.txt', ['modified a.txt']],
  ['a private file', 'chmod 600 a.txt', 'echo two >> a.txt', ['modified a.txt']],
  ['a file that became a link', '', 'rm a.txt; ln -s .env a.txt', ['modified a.txt']],
  [
    'a file that became a folder',
    '',
    'rm a.txt; mkdir -p a.txt/d; echo x > a.txt/d/x',
    ['deleted a.txt', 'added a.txt/d/x'],
  ],
  ['a folder that became a link', '', 'rm -r src; ln -s build src', ['added src', 'deleted src/b.txt']],
  [
    'an edit beside a submodule with work of its own',
    `${SUBMODULE}; echo mine > lib/draft`,
    'echo two > a.txt',
    ['modified a.txt'],
  ],
  ['a link that became a folder', 'ln -s src d', 'rm d; mkdir d; echo x > d/b.txt', ['deleted d', 'added d/b.txt']],
  ['odd names', '', `echo 1 > './-r *'; echo 2 > ':ü"'; echo 3 > 'x\ny'`, ['added -r *', 'added :ü"', 'added x\ny']],
  [
    'a tracked file that is ignored',
    'echo x > kept.log; git add -f kept.log',
    'echo y >> kept.log',
    ['modified kept.log'],
  ],
  [
    'many files',
    'mkdir m; for n in $(seq 120); do echo $n > m/$n; done',
    'rm -r m',
    Array.from({ length: 120 }, (_, n) => `deleted m/${n + 1}`).sort(),
  ],
])('%s is listed, reverted to the byte, and brought back by undo', async (_, setUp, command, expected) => {
  const { root, run } = start({ setUp })
  const before = contentsOf(root)
  const chat = await run(command)
  const [after, own] = [contentsOf(root), contentsOf(join(root, '.git'))]
  expect(await chat.list()).toEqual(expected)
  await chat.revert()
  expect(contentsOf(root)).toEqual(before)
  expect((await chat.changes()).files.every(({ isReverted }) => isReverted)).toBe(true)
  expect(await chat.list('')).toEqual([])
  await chat.revert({ undo: true })
  expect(contentsOf(root)).toEqual(after)
  expect(contentsOf(join(root, '.git'))).toEqual(own)
})

test.runIf(process.platform === 'linux')('a name that is not UTF-8 comes back', async () => {
  const { root, run } = start({ setUp: `echo x > "$(printf 'caf\\351')"` })
  const before = contentsOf(root)
  await (await run('rm caf*')).revert()
  expect(contentsOf(root)).toEqual(before)
})

test.each([
  ['.gitignore was emptied', '', ': > .gitignore', ['.env', 'build/out.js']],
  ['it was in an untracked folder', 'mkdir d; echo x > d/x; echo y > d/y.log', ': > .gitignore', ['d/y.log']],
  [
    'it was deep in an untracked folder',
    'mkdir -p d/e/build; echo x > d/x; echo y > d/e/build/y',
    ': > .gitignore',
    ['d/e/build/y'],
  ],
  ['it was added by force', '', 'git add -f .env; echo x > x', ['.env']],
  [
    'info/exclude was emptied',
    'echo notes > .git/info/exclude; echo x > notes',
    ': > .git/info/exclude; echo y > y',
    ['notes'],
  ],
  ['it was in a nested repository', 'git init -q lib; echo x > lib/x', 'rm -rf lib/.git; echo y > y', ['lib/x']],
  ['it was in a submodule', SUBMODULE, 'git rm -qf --cached lib; rm -rf lib/.git; echo y > y', ['lib/x']],
  ['its folder became a repository', 'mkdir d; echo x > d/x', 'git init -q d; echo y >> d/x; echo y > y', ['d/x']],
  ['it was too large', 'head -c 22000000 /dev/zero > big', 'echo small > big; echo y > y', ['big']],
  ['it was alone in its folder', 'mkdir -p d/e; echo x > d/e/x.log', ': > .gitignore', ['d/e/x.log']],
  ['it was ignored under another name', '', 'mv .env env.txt; mv build dist; echo y > y', ['env.txt', 'dist/out.js']],
  ['it was ignored, and was moved over another', '', 'mv .env a.txt; echo y > y', ['a.txt']],
  ['it is now ignored', 'echo x > notes', 'echo notes >> .gitignore; echo y >> notes', ['notes']],
])('a revert leaves a file that existed alone, when %s', async (_, setUp, command, kept) => {
  const { root, run } = start({ setUp })
  const chat = await run(command)
  const after = contentsOf(root)
  await chat.revert()
  for (const path of kept) {
    await expect(chat.revert({ paths: [path] })).rejects.toThrow(`has not saved both versions of ${path}`)
    expect(readFileSync(join(root, path), 'latin1')).toBe(after[path].replace(/^\d+ /, ''))
  }
})

test('a file that was moved in from outside the repository is shown, and is not reverted', async () => {
  const outside = scratchFolder()
  writeFiles(outside, { 'notes.md': 'The only copy\n' })
  const { run, get } = start()
  const chat = await run(`mv ${outside}/notes.md .`)
  expect(await chat.list()).toEqual(['moved-in notes.md'])
  expect(await get(`${chat.at}/changes/file?exchange=1&path=notes.md`)).toEqual({
    before: '',
    after: 'The only copy\n',
  })
  await expect(chat.revert({ paths: ['notes.md'] })).rejects.toThrow('has not saved both versions')
})

test.each(['a.txt', 'c.txt', 'src/b.txt'])('a revert under way keeps %s if it is saved meanwhile', async (path) => {
  const { root, data, shell } = start()
  const snapshots = createWorkspace(data).snapshotsOf('id')
  const before = await snapshots.take(root)
  shell(EDITS)
  const restore = await snapshots.prepareRestore(await snapshots.take(root), before, [path])
  writeFiles(root, { [path]: 'my own work\n' })
  await expect(restore()).rejects.toThrow(`${path} changed just now`)
  expect(readFileSync(join(root, path), 'utf8')).toBe('my own work\n')
})

const EDITS = 'echo two > a.txt; echo new > c.txt; rm -r src'
test.each([
  ['a file was edited', 'echo mine >> a.txt', 'a.txt has changed since'],
  [
    'a file was edited with its size and time kept',
    'cp -p a.txt .env; echo TWO > a.txt; touch -r .env a.txt',
    'a.txt has changed since',
  ],
  ['an added file was edited', 'echo mine >> c.txt', 'c.txt has changed since'],
  ['a deleted file was written anew', 'mkdir src; echo mine > src/b.txt', 'src/b.txt has changed since'],
  [
    'a folder stands in a file’s place',
    'mkdir -p src/b.txt; echo mine > src/b.txt/x.log',
    'src/b.txt has changed since',
  ],
  ['a link stands in a folder’s place', 'ln -s build src', 'src/b.txt has changed since'],
  ['there was a commit', 'git -c user.name=T -c user.email=t@example.com commit -qam Next', 'a commit or a checkout'],
  ['the branch is another', 'git checkout -qb other', 'a commit or a checkout'],
])('a revert changes nothing if %s', async (_, since, message) => {
  const { root, run, shell } = start()
  const chat = await run(EDITS)
  await chat.changes()
  shell(since)
  const now = contentsOf(root)
  await expect(chat.revert()).rejects.toThrow(message)
  expect(contentsOf(root)).toEqual(now)
})

test('a revert leaves a private file private, and a folder that was empty in its place', async () => {
  const { root, run } = start({ setUp: 'chmod 600 a.txt; mkdir -p kept/empty' })
  await (await run('rm a.txt; mkdir kept/empty/new; echo x > kept/empty/new/x')).revert()
  expect(statSync(join(root, 'a.txt')).mode & 0o777).toBe(0o600)
  expect(readdirSync(join(root, 'kept'), { recursive: true })).toEqual(['empty'])
})

test('a listing sees new, removed and newly ignored files in folders that it has remembered', async () => {
  const { root, shell } = start({ setUp: 'mkdir -p d/e; echo x > d/e/x; echo y > d/y' })
  vi.setSystemTime(Date.now() + 60_000)
  onTestFinished(() => void vi.useRealTimers())
  const lister = new ProjectLister(root)
  expect((await lister.list()).files.sort()).toEqual(['.gitignore', 'a.txt', 'd/e/x', 'd/y', 'src/b.txt'])
  shell('echo z > src/z; rm d/e/x; echo y >> .gitignore; git add -f .env')
  const { files, skipped, empty } = await lister.list()
  expect(files.sort()).toEqual(['.env', '.gitignore', 'a.txt', 'src/b.txt', 'src/z'])
  expect([skipped.sort(), empty]).toEqual([['build/', 'd/y'], ['d/e/']])
})

test('one file is reverted alone, and an undo does not overwrite later work', async () => {
  const { root, run, shell } = start()
  const chat = await run(EDITS)
  await chat.revert({ paths: ['a.txt'] })
  expect(git(root, 'status', '--short')).toBe(' D src/b.txt\n?? c.txt\n')
  shell('echo mine > a.txt')
  await expect(chat.revert({ paths: ['a.txt'], undo: true })).rejects.toThrow('a.txt has changed since')
  await expect(chat.revert({ paths: ['../x'] })).rejects.toThrow('is not among these changes')
})

test('a live run in the repository blocks a revert, and is named as a possible author', async () => {
  const { run, inputs } = start()
  const other = await run('wait', false)
  await eventually(() => expect(inputs).toHaveLength(1))
  const chat = await run(EDITS)
  await expect(chat.revert({ isAtOnce: true })).rejects.toThrow('An agent is working in this repository')
  await other.stop()
  expect([(await chat.changes()).isShared, (await other.changes()).isShared]).toEqual([true, true])
  await chat.revert()
})

test('snapshots run no filter, hook or monitor, write nothing in .git, and hold no ignored file', async () => {
  const marks = scratchFolder()
  const settings = ['filter.x.clean', 'filter.x.smudge', 'core.fsmonitor', 'diff.x.textconv']
  const { root, run, data } = start({
    setUp: `echo '* filter=x diff=x' > .gitattributes; ${settings.map((it) => `git config ${it} 'touch ${marks}/${it} #'`).join(';')}
      mkdir -p .git/hooks; printf '#!/bin/sh\\ntouch ${marks}/hook' > .git/hooks/post-index-change; chmod +x .git/hooks/*`,
  })
  const own = contentsOf(join(root, '.git'))
  const chat = await run(`${EDITS}; echo x >> .env`)
  await chat.revert()
  expect(contentsOf(marks)).toEqual({})
  expect(contentsOf(join(root, '.git'))).toEqual(own)
  expect(git(join(data, 'parts', chat.id, 'snapshots'), '--git-dir=.', 'ls-files')).not.toMatch(/env|build/)
})

test('the whole conversation spans its exchanges, and a file that is named in two forms counts once', async () => {
  const { root, run, shell, get } = start({ inside: 'src', dataDir: 'data' })
  const chat = await run(`echo more >> b.txt; echo two > ../a.txt # b.txt ${root}/src/./b.txt`)
  expect(await chat.changes()).toEqual({
    files: [
      { path: 'a.txt', how: 'modified', added: 1, removed: 1, isNamed: false },
      { path: 'src/b.txt', how: 'modified', added: 1, removed: 0, isNamed: true },
    ],
    isShared: false,
    hasHeadMoved: false,
  })
  shell('echo mine > mine.txt')
  await chat.send('echo three > ../a.txt')
  await chat.ended(2)
  expect(await chat.list('?exchange=2')).toEqual(['modified a.txt'])
  expect(await chat.list('')).toEqual(['modified a.txt', 'added mine.txt', 'modified src/b.txt'])
  expect((await chat.changes('')).hasGaps).toBe(true)
  expect(await get(`${chat.at}/changes/file?path=a.txt`)).toEqual({ before: 'one\n', after: 'three\n' })
  await expect(get(`${chat.at}/changes/file?path=.env`)).rejects.toThrow('is not among these changes')
})

test.each([
  ['outside a repository', { setUp: 'rm -rf .git' }],
  ['in a folder that the repository ignores', { inside: 'build' }],
])('there are no snapshots %s', async (_, options) => {
  expect(await (await start(options).run('echo x > x')).changes()).toEqual({})
})

test('snapshots are erased with their conversation', async () => {
  const { run, data, client, clock } = start()
  const [chat, other] = [await run(EDITS), await run('true')]
  const folder = join(data, 'parts', chat.id)
  expect(existsSync(join(folder, 'snapshots'))).toBe(true)
  await client.request('DELETE', chat.at)
  clock.ahead = UNDO_MS
  await client.request('DELETE', other.at)
  expect(existsSync(folder)).toBe(false)
})

test('folders and files are completed, and only files inside the project are linked', async () => {
  const { root, run, get, inputs } = start({ setUp: 'echo x > "my notes.md"; ln -s .. up' })
  mkdirSync(join(root, 'Scripts'))
  expect(await get(`/project?folder=${root}/src`)).toEqual({ folder: `${root}/src`, branch: 'main' })
  expect(await get(`/project/folders?q=${root}/s`)).toEqual([`${root}/Scripts`, `${root}/src`])
  expect(await get(`/project/files?folder=${root}&q=B`)).toEqual(['src/b.txt'])
  const outside = scratchFolder()
  writeFiles(outside, { x: '' })
  await run(`: @src/b.txt, @"my notes.md" me@a.txt @none @${outside}/x @up/${outside.split('/').at(-1)}/x`)
  expect(inputs[0].links).toEqual([
    { name: 'src/b.txt', uri: `file://${root}/src/b.txt` },
    { name: 'my notes.md', uri: `file://${root}/my%20notes.md` },
  ])
})

test('a snapshot is right after another process has taken one', async () => {
  const { root, data, shell } = start()
  const [mine, theirs] = [createWorkspace(data), createWorkspace(data)].map((it) => it.snapshotsOf('shared'))
  const before = await mine.take(root)
  shell('echo two >> a.txt')
  // git looks again at a file that is as new as the index.
  utimesSync(join(root, 'a.txt'), 1000, 1000)
  await theirs.take(root)
  expect(await mine.compare(before, await mine.take(root))).toMatchObject([{ path: 'a.txt', how: 'modified' }])
})
