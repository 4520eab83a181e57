import { render } from '@testing-library/react'
import { afterEach, expect, test, vi } from 'vitest'
import { Markdown } from '../../../src/ui/markdown/markdown'
import { parser } from '../../../src/ui/markdown/parse/parser'
import { prefixes } from './documents'

const made = vi.hoisted(() => ({ elements: 0 }))

// Every component that renders makes elements, and React walks only those, so their number measures both.
vi.mock('react/jsx-dev-runtime', async (original) => {
  const runtime = await original<typeof import('react/jsx-dev-runtime')>()
  const jsxDEV: typeof runtime.jsxDEV = (...args) => {
    made.elements++
    return runtime.jsxDEV(...args)
  }
  return { ...runtime, jsxDEV }
})

afterEach(() => vi.restoreAllMocks())

const SENTENCE = 'Some **bold** words, `code` and *more*. '

const SHAPES: [name: string, opening: string, unit: string, times: number][] = [
  ['many blocks', '', `## Title\n\n${SENTENCE}\n\n- a\n- b\n\n`, 160],
  ['a code fence', '```ts\n', 'const value = 1 // a comment\n', 8000],
  ['a fence in an item', '1. Run:\n\n   ```\n', '   a line of output\n', 2000],
  ['one line of code', '```\n', 'a=1;', 20_000],
  ['indented code', '', '    a line of output\n', 2000],
  ['a table', '| a | b |\n|-|-|\n', '| one | **two** |\n', 800],
  ['a list', '', `- ${SENTENCE}\n`, 800],
  ['a nested list', '1. outer\n', `   - ${SENTENCE}\n\n`, 480],
  ['a paragraph on one line', '', SENTENCE, 480],
  ['a paragraph of many lines', '', `${SENTENCE}\n`, 480],
  ['a paragraph with a stray opener', 'a *stray ', 'plain words here ', 2400],
  ['deep quotes', '', `> > > > ${SENTENCE}\n> > > >\n`, 800],
  ['text without spaces', '', 'abcdefghij', 8000],
  ['Chinese text', '', '请**先备份：**再升级。', 1600],
]

/** The mean work for a delta of 40 characters, over the 4,000 that follow `before`. */
function work(before: string, unit: string): { parsed: number; elements: number } {
  const { rerender, unmount } = render(<Markdown text={before} streaming />)
  const blocks = vi.spyOn(parser.block, 'parse')
  const inlines = vi.spyOn(parser.inline, 'tokenize')
  made.elements = 0
  const deltas = prefixes(unit.repeat(4000).slice(0, 4000), [40])
  for (const more of deltas) rerender(<Markdown text={before + more} streaming />)
  const sources = [...blocks.mock.calls.map(([source]) => source), ...inlines.mock.calls.map(([state]) => state.src)]
  const counts = { parsed: sources.join('').length / deltas.length, elements: made.elements / deltas.length }
  vi.restoreAllMocks()
  unmount()
  return counts
}

test.each(SHAPES)('a delta costs no more late in %s than early', { timeout: 60_000 }, (_name, opening, unit, times) => {
  const early = work(opening + unit.repeat(times / 8), unit)
  const late = work(opening + unit.repeat(times), unit)
  expect(late.parsed).toBeLessThanOrEqual(early.parsed * 1.25)
  expect(late.parsed).toBeLessThan(4000)
  expect(late.elements).toBeGreaterThan(0)
  expect(late.elements).toBeLessThan(200)
})

test('what cannot be settled is read less often as it grows', () => {
  const cell = (length: number): string => `| a |\n|-|\n| ${'word '.repeat(length / 5)}`
  expect(work(cell(100_000), 'word ').parsed).toBeLessThan(work(cell(10_000), 'word ').parsed * 1.25)
})

test('the end of the stream parses nothing that is finished', () => {
  const text = `${`${SENTENCE}\n\n`.repeat(200)}The end`
  const { rerender } = render(<Markdown text={text} streaming />)
  const blocks = vi.spyOn(parser.block, 'parse')
  const inlines = vi.spyOn(parser.inline, 'tokenize')
  rerender(<Markdown text={text} streaming={false} />)
  expect(blocks.mock.calls.map(([source]) => source.length < 20)).toEqual([true])
  expect(inlines).not.toHaveBeenCalled()
})

test('quotes that alternate with plain lines are scanned in linear time', () => {
  const scans = (times: number): number => {
    const env = { lazyScans: 0 }
    parser.parse('> # a\nb\n'.repeat(times), env)
    return env.lazyScans
  }
  expect(scans(4000)).toBeLessThan(scans(1000) * 5)
})
