import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { evaluate, suggestRules } from '../../src/engine/approvals/evaluate'
import { parseRule } from '../../src/engine/approvals/rule'
import { parseScript } from '../../src/engine/approvals/shell-commands'
import { createDisk } from '../../src/launcher/disk'
import { actionOf } from '../../src/transcript/action'

const top = realpathSync(mkdtempSync(join(tmpdir(), 'upshot-')))
const folder = join(top, 'pro*ject')
for (const path of ['pro*ject/src', 'pro*ject/.git', 'pro-x-ject', 'outside/deep', 'data'])
  mkdirSync(join(top, path), { recursive: true })
for (const [name, target] of Object.entries({
  out: '../outside/deep',
  dangling: '../outside/new',
  notes: '.env',
  hooks: '.git',
  loop: 'loop',
}))
  symlinkSync(target, join(folder, name))
afterAll(() => rmSync(top, { recursive: true }))

const place = { folder, disk: createDisk(join(top, 'data'), [join(folder, 'upshot.toml')]) }
const NONE = { allow: [], ask: [], deny: [] }
const call = (name, args, more = {}) => actionOf({ name, args: JSON.stringify(args), ...more })
const shell = (command) => call('Bash', { command })
const decide = (rules, action, where = place) => evaluate({ ...NONE, ...rules }, action, where)?.kind ?? 'none'

describe('shell rules', () => {
  const rules = {
    allow: ['shell(git status)', 'shell(npm test *)', 'shell(cat *)'],
    deny: ['shell(rm -rf *)'],
    ask: ['shell(npm test --update*)'],
  }
  test.each([
    ...[
      'git status',
      ' git  "status" ',
      'npm test',
      'npm test -- a.ts',
      'git status && npm test | cat',
      'git status 2>&1',
      'git status >/dev/null',
      'git status # rm -rf x',
      "cat '$(x); rm -rf y'",
      'cat *.ts',
      "cat '$[1]'",
      "/bin/bash -lc 'git status'",
      ['bash', '-lc', 'git status'],
      ['git', 'status'],
    ].map((it) => [it, 'allow']),
    ...[
      'git status -s',
      "'git status'",
      'npm tests',
      'git status; ls',
      'git status\nls',
      'git status & ls',
      'git status > x',
      'git status >&x',
      'cat < x',
      'cat <<A\nb\nA',
      'git status $(x)',
      'cat `x`',
      'cat "$(x)"',
      'cat <(x)',
      'cat $HOME',
      'cat {a,b}',
      "cat $'a'",
      'A=1 git status',
      '(git status)',
      'if cat a; then cat b; fi',
      './git status',
      'cat a\rb',
      'cat a\u202eb',
      '',
      `cat ${top}/data/token`,
      'cat --file=../data/token',
      'cat upshot.toml',
      ['git', 'status; ls'],
    ].map((it) => [it, 'none']),
    ...[
      'rm -rf x',
      'rm -rf',
      'git status; rm -rf x',
      'cat $(rm -rf x)',
      'A=1 rm -rf x',
      '/bin/rm -rf x',
      '\\rm "-rf" x',
      'sudo -u me rm -rf x',
      'ls | xargs rm -rf',
      'sh -c "rm -rf x"',
      'for a in b; do rm -rf $a; done',
      'rm -rf x "',
    ].map((it) => [it, 'deny']),
    ...[
      'npm test --update-all',
      '$X -rf y',
      'rm $FLAGS y',
      'eval "$X"',
      'cat x | sh',
      'git status "',
      'git status (b',
      'npm test -- very long…',
      'cat [hidden]',
      'r? -rf x',
    ].map((it) => [it, 'ask']),
  ])('%j: %s', (command, kind) => expect(decide(rules, shell(command))).toBe(kind))

  test.each([
    ['docker-agent', call('shell', { cmd: 'git status', cwd: '.' }), 'allow'],
    ['a tool that is known by its kind', call('do_it', { command: 'git status' }, { kind: 'execute' }), 'allow'],
    ['a tool that only has such an argument', call('deploy', { command: 'git status' }), 'none'],
    ['another folder', call('shell', { cmd: 'git status', cwd: 'out' }), 'none'],
    ['variables', call('shell', { cmd: 'git status', env: { GIT_PAGER: 'x' } }), 'none'],
    ['two commands', call('shell', { cmd: 'ls', command: 'git status' }), 'ask'],
    ['a summary', call('Bash', { command: 'git status' }, { isPartial: true }), 'ask'],
    ['broken arguments', actionOf({ name: 'Bash', args: '{"command":"git status' }), 'ask'],
  ])('%s', (_, action, kind) => expect(decide(rules, action)).toBe(kind))

  test('a pattern with many stars takes no time to fail on a long command', () =>
    expect(decide({ allow: ['shell(a*a*a*a*a*a*b)'] }, shell('a'.repeat(50_000)))).toBe('none'))
})

describe('path rules', () => {
  const rules = {
    allow: ['read', 'edit', `read(${top}/outside/*.md)`, `read(${top}/data/**)`],
    deny: ['edit(**/.env)'],
  }
  test.each([
    ['Read', 'src/a.ts', 'allow'],
    ['read_file', `${folder}/src/../new/b.ts`, 'allow'],
    ['Read', '../outside/a.md', 'allow'],
    ['Read', '.git/config', 'allow'],
    ['Read', '../outside/deep/a.md', 'none'],
    ['Read', '../pro-x-ject/a', 'none'],
    ['Read', 'out/a', 'none'],
    ['Read', 'out/../a', 'none'],
    ['Read', '~/a', 'none'],
    ['Read', '../data/token', 'none'],
    ['Write', 'loop/a', 'allow'],
    ['Write', 'dangling', 'none'],
    ['Write', 'upshot.toml', 'none'],
    ['Write', '.git/hooks/pre-commit', 'none'],
    ['Write', 'hooks/config', 'none'],
    ['Write', 'src/.GIT/x', 'none'],
    ['Write', '.env', 'deny'],
    ['edit_file', 'src/.ENV', 'deny'],
    ['Write', 'notes', 'deny'],
    ['Write', '/elsewhere/.env', 'deny'],
  ])('%s %s: %s', (tool, path, kind) => expect(decide(rules, call(tool, { file_path: path }))).toBe(kind))

  test('every file of a call must be allowed, and one must be named', () => {
    expect(decide(rules, call('read_multiple_files', { paths: ['a', 'out/b'] }))).toBe('none')
    expect(decide(rules, call('apply_patch', { path: 'a', changes: { a: { move_path: '.env' } } }))).toBe('deny')
    expect(decide({ allow: ['read'] }, call('Read', {}))).toBe('none')
    expect(decide({ allow: ['read'] }, call('Glob', { pattern: '/etc/*' }))).toBe('none')
  })

  test('a search of a folder could read a denied file', () => {
    expect(decide({ allow: ['read'] }, call('Grep', { pattern: 'KEY', path: 'src' }))).toBe('allow')
    expect(decide({ allow: ['read'], deny: ['read(**/.env)'] }, call('Grep', { pattern: 'KEY' }))).toBe('ask')
  })

  test('where the folder cannot be seen, a path rule asks', () => {
    const unseen = { folder: '/srv/shop' }
    expect(decide({ allow: ['edit'] }, call('Write', { path: 'a' }), unseen)).toBe('none')
    expect(decide(rules, call('Write', { path: 'a' }), unseen)).toBe('ask')
    expect(decide(rules, call('Write', { path: 'a/.env' }), unseen)).toBe('deny')
  })
})

test.each([
  ['fetch(example.com)', 'https://EXAMPLE.com./a', 'allow'],
  ['fetch(example.com)', 'https://example.com@evil.test/', 'none'],
  ['fetch(*.example.com)', 'https://evil.test/.example.com', 'none'],
  ['fetch(https://example.com/docs/*)', 'https://example.com/docs/a?b', 'allow'],
  ['fetch(https://example.com/docs/*)', 'https://example.com/docs/../admin', 'none'],
  ['fetch(https://example.com/docs/*)', 'http://example.com/docs/a', 'none'],
  ['WebFetch(domain:example.com)', 'https://example.com', 'allow'],
  ['fetch', 'file:///etc/passwd', 'none'],
])('%s and %s: %s', (rule, url, kind) => expect(decide({ allow: [rule] }, call('WebFetch', { url }))).toBe(kind))

test("any other name is a tool's own, and a shell keeps its safeguards under its own name", () => {
  expect(decide({ allow: ['mcp__docs__*'] }, call('mcp__docs__search', {}))).toBe('allow')
  expect(decide({ allow: ['get_weather'] }, call('get_weather_key', {}))).toBe('none')
  expect(decide({ allow: ['deploy'], ask: ['deploy'] }, call('deploy', {}))).toBe('ask')
  expect(decide({ ask: ['deploy'], deny: ['deploy'] }, call('deploy', {}))).toBe('deny')
  expect([shell('ls'), shell('ls > x')].map((it) => decide({ allow: ['Bash'] }, it))).toEqual(['allow', 'none'])
})

test.each([
  ['shell(git status', 'a name and a pattern'],
  ['shell()', 'empty'],
  ['shell(a; b)', 'one command'],
  ['shell(a > b)', 'one command'],
  ['shell(a $B)', 'one command'],
  ['deploy(prod)', 'does not know the arguments'],
  ['edit(*.{pem,key})', 'only wildcards'],
])('the rule %s is refused', (rule, why) => expect(() => parseRule(rule)).toThrow(why))

test.each(['cat $[1]', 'cat "$[1]"', "cat '$[1]' $[1]", `cat "'$[1]'"`])(
  'no rule allows the arithmetic in %s',
  (command) => {
    expect(decide({ allow: ['shell(cat *)'] }, shell(command))).toBe('none')
  },
)

describe('properties', () => {
  const settings = { seed: 18, numRuns: 400 }
  const piece = fc.constantFrom(
    ...'a b * ? \\ \' " ; | & $ ` ( ) < > # = { } , [ ] ! ~ \n'.split(' '),
    ' ',
    ' ',
    'ok',
    'bad',
  )
  const text = fc.array(piece, { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''))

  test('whatever a rule allows, Bash itself runs only the allowed program', () => {
    const allowed = fc
      .sample(text, { seed: 18, numRuns: 4000 })
      .map((rest) => `ok ${rest}`)
      .filter((command) => decide({ allow: ['shell(ok *)'] }, shell(command)) === 'allow')
    expect(allowed.length).toBeGreaterThan(300)
    const script =
      'PATH=; ok() { :; }; command_not_found_handle() { echo "ran $1"; }; for c; do eval "$c" || echo "in $c"; done 2>&1; wait; echo *'
    const cwd = join(top, 'outside/deep')
    expect(execFileSync('bash', ['-c', script, '-', ...allowed], { cwd, encoding: 'utf8' })).toBe('*\n')
  })

  test('the rule that is offered allows its command, and no command with other words', () =>
    fc.assert(
      fc.property(fc.array(text, { minLength: 1, maxLength: 3 }), text, (words, other) => {
        const allow = suggestRules(NONE, shell(['run', ...words]), place, false)
        expect(allow).toHaveLength(1)
        expect(decide({ allow }, shell(['run', ...words, other]))).toBe('none')
        const changed = words.with(-1, words.at(-1).replace('*', other))
        if (changed.at(-1) !== words.at(-1)) expect(decide({ allow }, shell(['run', ...changed]))).toBe('none')
      }),
      settings,
    ))

  test('the rule that is offered for a file allows no other file', () =>
    fc.assert(
      fc.property(text, fc.boolean(), (name, forGood) => {
        const allow = suggestRules(NONE, call('Write', { path: `src/x${name}*y` }), place, forGood)
        expect(allow).toHaveLength(1)
        expect(decide({ allow }, call('Write', { path: `src/x${name}zy` }))).toBe('none')
      }),
      settings,
    ))

  test('a denied command is never allowed, whatever comes before it', () =>
    fc.assert(
      fc.property(text, fc.constantFrom(';', '&&', '|', '\n'), (before, joint) => {
        const command = `ok ${before} ${joint} rm -rf x`
        const runsIt = parseScript(command).commands.some(([program]) => program === 'rm')
        expect(decide({ allow: ['shell'], deny: ['shell(rm *)'] }, shell(command)) === 'deny').toBe(runsIt)
      }),
      settings,
    ))
})
