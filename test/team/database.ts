import { afterAll, beforeAll } from 'vitest'
import { startPostgres } from '../../scripts/postgres.mjs'

/** A real PostgreSQL for the tests of one file. */
export function withPostgres() {
  const postgres = {}
  beforeAll(async () => void Object.assign(postgres, await startPostgres(['fsync=off'])), 120_000)
  afterAll(() => postgres.stop())
  return postgres
}
