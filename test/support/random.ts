import { createHash } from 'node:crypto'

/** Each draw is a hash of the seed and a counter, so neighbouring seeds give unrelated sequences. */
export function createRandom(seed) {
  let draws = 0
  const below = (limit) => createHash('sha256').update(`${seed}:${draws++}`).digest().readUInt32BE() % limit
  return {
    below,
    chance: (percent) => below(100) < percent,
    pick: (list) => list[below(list.length)],
    several: (least, most, make) => Array.from({ length: least + below(most - least + 1) }, (_, at) => make(at)),
  }
}
