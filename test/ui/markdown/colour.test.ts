import { expect, test } from 'vitest'
import { colour } from '../../../src/ui/markdown/highlight/colour'
import { GRAMMARS, loadGrammar } from '../../../src/ui/markdown/highlight/grammars'
import { type Language, languageOf } from '../../../src/ui/markdown/highlight/languages'

async function tones(fence: number, piece: number, continues: boolean, code: string): Promise<string[][]> {
  const lines = await colour({ fence, language: 'json', piece, continues, code }, loadGrammar)
  return lines.map((line) => line.runs.map((run) => run.tone))
}

test('a comment stays open across requests and pieces, within its own fence', async () => {
  expect(await tones(1, 0, false, '/* a\n')).toEqual([['comment']])
  expect(await tones(1, 0, true, '1\n\n')).toEqual([['comment'], ['']])
  expect(await tones(2, 0, false, '1\n')).toEqual([['constant']])
  expect(await tones(1, 1, false, '1 */ "b"\n')).toEqual([['comment', 'string']])
})

test('a huge line stays plain', async () => {
  expect(await tones(3, 0, false, `${'1,'.repeat(2000)}\n1\n`)).toEqual([[''], ['constant']])
})

test('each language loads the grammar of that name', { timeout: 60_000 }, async () => {
  for (const [language, load] of Object.entries(GRAMMARS)) {
    expect((await load()).default.map((grammar) => grammar.name)).toContain(language)
  }
})

test.each<[string, Language | undefined]>([
  ['TS', 'typescript'],
  ['bash', 'shellscript'],
  ['src/app.py', 'python'],
  ['Dockerfile', 'docker'],
  ['constructor', undefined],
  ['', undefined],
])('a fence marked %j is %s', (name, language) => {
  expect(languageOf(name)).toBe(language)
})
