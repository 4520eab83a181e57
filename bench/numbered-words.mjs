/** Compares each text with the `count` numbered words that load-agent.mjs has sent. */
export function countFaults(texts, count) {
  const result = { lost: 0, doubled: 0, 'out of order': 0 }
  for (const text of texts) {
    const numbers = [...text.matchAll(/word(\d+) /g)].map(([, number]) => Number(number))
    const distinct = new Set(numbers).size
    result.lost += count - distinct
    result.doubled += numbers.length - distinct
    result['out of order'] += numbers.filter((number, at) => number < numbers[at - 1]).length
  }
  return result
}
