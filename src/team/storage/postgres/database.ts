import { setTimeout as sleep } from 'node:timers/promises'
import pg, { type Pool, type QueryResultRow } from 'pg'
import { ApiError } from '../../../engine/api/api-error'
import { kindOf, log } from '../../log'

const RETRY_MS = 250
const CONNECT_MS = 5000
/** A connection that has gone silent gives no error of its own. */
const QUERY_MS = 60_000
const LEASE_LOST = 'UP001'
/** Errors in a statement or its data, which a retry cannot cure: https://www.postgresql.org/docs/current/errcodes-appendix.html */
const PERMANENT = /^(22|23|42|54|P0)/

export function databaseAway(): ApiError {
  return new ApiError(
    503,
    'storage_away',
    'The server cannot reach its database. Nothing is lost. Try again in a moment.',
  )
}

export function createPool(connectionString: string, max: number, queryMs = QUERY_MS): Pool {
  const pool = new pg.Pool({
    connectionString,
    max,
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: queryMs,
    application_name: 'upshot',
  })
  // The pool drops a connection that breaks while it is idle.
  return pool.on('error', () => {})
}

export type Query = <Row extends QueryResultRow>(sql: string, values?: unknown[]) => Promise<Row[]>

/** Rejects at once while the database is away. */
export function quickQuery(pool: Pool): Query {
  return async <Row extends QueryResultRow>(sql: string, values?: unknown[]) => {
    try {
      return (await pool.query<Row>(sql, values)).rows
    } catch (error) {
      throw error instanceof pg.DatabaseError && PERMANENT.test(error.code ?? '') ? error : databaseAway()
    }
  }
}

/** A promise for an engine that has lost its lease. It never settles, so that the engine can acknowledge and show nothing more. */
export const never = <Result>(): Promise<Result> => new Promise(() => {})

/**
 * Waits for as long as the database is away, so each statement must be safe to repeat. Each is also its own transaction,
 * so a replica that is paused never holds a lock.
 */
export function patientQuery(pool: Pool, lost = new AbortController()): Query {
  return async <Row extends QueryResultRow>(sql: string, values?: unknown[]) => {
    while (!lost.signal.aborted) {
      try {
        return (await pool.query<Row>(sql, values)).rows
      } catch (error) {
        const code = error instanceof pg.DatabaseError ? (error.code ?? '') : ''
        if (code === LEASE_LOST) lost.abort()
        else if (!PERMANENT.test(code)) await sleep(RETRY_MS)
        else {
          log('error', 'query_failed', { error: kindOf(error) })
          throw error
        }
      }
    }
    return never<Row[]>()
  }
}
