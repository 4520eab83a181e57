import fc from 'fast-check'

const numRuns = Number(process.env.FUZZ_RUNS ?? 100)
const seed = Number(process.env.FUZZ_SEED ?? 1)

export const LONG_ENOUGH = { timeout: 30_000 + numRuns * 200 }

export const fuzz = (arbitrary, check) => fc.assert(fc.asyncProperty(arbitrary, check), { numRuns, seed })
