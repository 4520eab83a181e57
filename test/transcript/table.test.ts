import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Table } from '../../src/transcript/table'

test('every version of a table stays equal to a copied Map, whichever version is changed next', () => {
  const keys = ['a', 'b', 'c', 'd', '']
  const changes = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...keys), fc.nat()), { maxLength: 30 })
  fc.assert(
    fc.property(changes, (all) => {
      const versions = [[Table.from(), new Map()]]
      for (const [base, key, value] of all) {
        const [table, map] = versions[base % versions.length]
        versions.push([table.with(key, value), new Map(map).set(key, value)])
      }
      const contents = (it) => [[...it], it.size, keys.map((key) => [it.has(key), it.get(key)])]
      for (const [table, map] of versions) expect(contents(table)).toEqual(contents(map))
    }),
    { seed: 1 },
  )
})
