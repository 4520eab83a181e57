import { type Digest, digestOf, fieldsOf } from '../../../engine/audit/digest'
import { withoutWords } from '../../../engine/audit/record'
import type { AuditReader, AuditStore } from '../../../engine/audit/store'
import type { Query } from './database'
import type { Held } from './postgres-store'

const ROWS = { digest: 5000, line: 200 }
const OF_PERSON = '($1::text is null or person = $1)'

/** With no person, it reads the whole team's audit. A line's number is its row's id. */
export function createPostgresAuditReader(query: Query, person: string | null): AuditReader {
  async function* pages(
    column: keyof typeof ROWS,
  ): AsyncGenerator<{ line: number; start: 0; length: 0; text: string }[]> {
    for (let after = 0; ; ) {
      const sql = `select id, ${column} as text from upshot.audit where ${OF_PERSON} and id > $2 order by id limit ${ROWS[column]}`
      const rows = await query<{ id: string; text: string }>(sql, [person, after])
      if (rows.length === 0) return
      yield rows.map(({ id, text }) => ({ line: (after = Number(id)), start: 0, length: 0, text }))
    }
  }
  return {
    async *entries() {
      for await (const page of pages('digest'))
        yield page.map(({ text, ...place }) => ({ ...place, digest: text ? (JSON.parse(text) as Digest) : undefined }))
    },
    lines: () => pages('line'),
    textAt: async ({ line }) =>
      (await query<{ line: string }>(`select line from upshot.audit where ${OF_PERSON} and id = $2`, [person, line]))[0]
        ?.line ?? '',
    blocked: {
      async all() {
        const rows = await query<{ id: string }>(
          `select exchange_id as id from upshot.audit where ${OF_PERSON} and is_blocked`,
          [person],
        )
        return new Set(rows.map(({ id }) => id))
      },
    },
  }
}

/** An exchange can be in the table only once, so a replica that takes over cannot audit it again. */
export function createPostgresAudit({ person, epoch, query }: Held): AuditStore {
  const reader = createPostgresAuditReader(query, person)
  const OWN = 'person = (select upshot.fence($1))'
  return {
    ...reader,
    async append(record) {
      const line = JSON.stringify(record)
      await query(
        'insert into upshot.audit (person, exchange_id, line, digest) values (upshot.fence($1), $2, $3, $4) on conflict do nothing',
        [epoch, record.exchange_id, line, JSON.stringify(digestOf(fieldsOf(line)))],
      )
    },
    async has(ids) {
      const rows = await query<{ id: string }>(
        'select exchange_id as id from upshot.audit where person = $1 and exchange_id = any($2)',
        [person, [...ids]],
      )
      return new Set(rows.map(({ id }) => id))
    },
    async eraseWords(conversationIds) {
      for (const id of conversationIds) {
        const rows = await query<{ id: string; line: string }>(
          'select id, line from upshot.audit where person = $1 and starts_with(exchange_id, $2)',
          [person, `${id}:`],
        )
        await query(
          `update upshot.audit set line = given.line from unnest($2::bigint[], $3::text[]) as given (id, line) where audit.id = given.id and ${OWN}`,
          [epoch, rows.map((row) => row.id), rows.map(({ line }) => withoutWords(line, conversationIds))],
        )
      }
    },
    blocked: {
      ...reader.blocked,
      async add(exchangeId) {
        await query(`update upshot.audit set is_blocked = true where ${OWN} and exchange_id = $2`, [epoch, exchangeId])
      },
    },
  }
}
