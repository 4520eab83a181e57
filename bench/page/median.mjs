export function median(all) {
  const sorted = all.filter(Number.isFinite).sort((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** Of each number in these results. */
export function medians(results) {
  const names = Object.keys(results[0]).filter((name) => results.some((it) => typeof it[name] === 'number'))
  return Object.fromEntries(names.map((name) => [name, median(results.map((it) => it[name]))]))
}

export async function repeated(runs, work) {
  const results = []
  while (results.length < runs) results.push(await work())
  return medians(results)
}
