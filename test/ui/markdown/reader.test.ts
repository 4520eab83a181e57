import fc from 'fast-check'
import { expect, test } from 'vitest'
import { join } from '../../../src/ui/markdown/parse/blocks'
import { parseDrafts } from '../../../src/ui/markdown/parse/drafts'
import { createReader, type Reading } from '../../../src/ui/markdown/parse/reader'
import { NOTHING_SETTLED, settle } from '../../../src/ui/markdown/parse/settle'
import { deltaSizes, documents, longDocuments, prefixes } from './documents'

const RUNS = { seed: 7, numRuns: Number(process.env.MARKDOWN_RUNS ?? 1000) }
const PATIENCE = 600_000

function whole(text: string): Reading {
  const { drafts, references } = parseDrafts(text)
  return { blocks: join([], drafts), references }
}

function streamed(text: string, sizes: number[]): Reading {
  const read = createReader()
  for (const prefix of prefixes(text, sizes)) read(prefix, true)
  return read(text, false)
}

test('settled blocks equal a whole parse of the text that they cover', { timeout: PATIENCE }, () => {
  const property = fc.property(documents, deltaSizes, (text, sizes) => {
    let settled = NOTHING_SETTLED
    for (const prefix of prefixes(text, sizes)) settled = settle(settled, prefix)
    fc.pre(!settled.provisional)
    expect(settled.blocks).toEqual(whole(text.slice(0, settled.offset)).blocks)
  })
  fc.assert(property, RUNS)
})

test('any split of a text ends as one parse of it does', { timeout: PATIENCE }, () => {
  const property = fc.property(documents, deltaSizes, (text, sizes) => {
    expect(streamed(text, sizes)).toEqual(whole(text))
  })
  fc.assert(property, RUNS)
})

test('long blocks are cut in the same places however they arrive', { timeout: PATIENCE }, () => {
  const property = fc.property(longDocuments, deltaSizes, (text, sizes) => {
    const larger = sizes.map((size) => size * 7)
    expect(streamed(text, larger)).toEqual(whole(text))
  })
  fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 20 })
})

test('a reader is right for any text after any other', { timeout: PATIENCE }, () => {
  const property = fc.property(documents, documents, fc.boolean(), (first, second, streaming) => {
    const read = createReader()
    read(first, true)
    read(first, streaming)
    read(first + second, true)
    expect(read(first + second, false)).toEqual(whole(first + second))
    read(second, true)
    expect(read(second, false)).toEqual(whole(second))
  })
  fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 5 })
})
