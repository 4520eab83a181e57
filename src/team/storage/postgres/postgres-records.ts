import type { Records, TeamRecord } from '../team-storage'
import type { Query } from './database'

const LIVE = '(expires_at is null or expires_at > now())'
const SELECT = `select kind, key, person, value, expires_at from upshot.records where ${LIVE}`
const INSERT = 'insert into upshot.records values ($1, $2, $3, $4, $5) on conflict (kind, key) do update set'

type Row = Omit<TeamRecord, 'expiresAt'> & { expires_at: Date | null }

const recordIn = ({ expires_at, ...rest }: Row): TeamRecord => ({ ...rest, expiresAt: expires_at?.getTime() })
const valuesOf = ({ kind, key, person, value, expiresAt }: TeamRecord): unknown[] => [
  kind,
  key,
  person,
  value,
  expiresAt === undefined ? null : new Date(expiresAt),
]

export function createPostgresRecords(query: Query): Records {
  return {
    // PostgreSQL's text cannot hold a NUL, so no key has one.
    get: async (kind, key) =>
      key.includes('\0')
        ? undefined
        : (await query<Row>(`${SELECT} and kind = $1 and key = $2`, [kind, key])).map(recordIn)[0],
    async present(kinds, keys) {
      const rows = await query<{ key: string }>(
        `select key from upshot.records where ${LIVE} and kind = any($1) and key = any($2)`,
        [kinds, keys],
      )
      return new Set(rows.map(({ key }) => key))
    },
    list: async (kind, person) =>
      (await query<Row>(`${SELECT} and kind = $1 and ($2::text is null or person = $2)`, [kind, person])).map(recordIn),
    async put(record) {
      await query(`${INSERT} person = $3, value = $4, expires_at = $5`, valuesOf(record))
    },
    // The update changes nothing. It makes the statement return the row that is there.
    add: async (record) =>
      (await query<{ person: string }>(`${INSERT} kind = $1 returning person`, valuesOf(record)))[0]?.person ?? '',
    async remove(kind, key) {
      await query('delete from upshot.records where kind = $1 and key = $2', [kind, key])
    },
    async removeExpired() {
      await query(`delete from upshot.records where not ${LIVE}`)
    },
  }
}
