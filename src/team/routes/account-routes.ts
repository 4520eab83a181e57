import { type Context, Hono } from 'hono'
import * as v from 'valibot'
import { ApiError } from '../../engine/api/api-error'
import type { Me, NewToken, TokenSummary } from '../../engine/api/team-contract'
import { bodyOf } from '../../engine/http/request-body'
import { newSecret, TOKEN_PREFIX } from '../auth/identity'
import { isListed, sha256 } from '../people'
import { retentionDays } from '../retention'
import type { TeamRecord } from '../storage/team-storage'
import type { TeamEnv, TeamServices } from './route-context'

const DAY_MS = 86_400_000
const MOST_TOKENS = 50

const TokenRequest = v.object({
  name: v.pipe(
    v.string(),
    v.trim(),
    v.regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, 'it must be one line of up to 100 characters'),
  ),
  days: v.optional(v.pipe(v.number(), v.gtValue(0), v.maxValue(365)), 90),
})

const summarise = ({ value, expiresAt = 0 }: TeamRecord): TokenSummary => ({
  ...(value as Omit<TokenSummary, 'expiresAt'>),
  expiresAt,
})

/** The signed-in person's own account: who they are, signing out, and tokens for their scripts. */
export function accountRoutes(services: TeamServices): Hono<TeamEnv> {
  const {
    config,
    storage: { records },
  } = services
  const tokensOf = (c: Context<TeamEnv>): Promise<TeamRecord[]> => records.list('token', c.env.identity.email)

  return new Hono<TeamEnv>()
    .get('/me', async (c) => {
      const {
        identity: { email, via },
        seat,
      } = c.env
      const { admins, limits } = config.team
      return c.json({
        email,
        isAdmin: isListed(admins, email),
        admins,
        canSignOut: via === 'login',
        limits,
        storedBytes: await seat.quota.storedBytes(),
        retentionDays: await retentionDays(records),
        keepsDeletedInAudit: config.keepsDeletedInAudit,
      } satisfies Me)
    })
    .post('/me/sign-out', async (c) => {
      const { via, key = '' } = c.env.identity
      if (via !== 'login')
        throw new ApiError(
          409,
          'no_session',
          'There is no session to end here. Revoke the token, or sign out at the proxy.',
        )
      await records.remove('login', key)
      await services.checkOpenResponses()
      return c.body(null, 204)
    })
    .get('/me/tokens', async (c) =>
      c.json((await tokensOf(c)).map(summarise).sort((a, b) => b.createdAt - a.createdAt)),
    )
    .post('/me/tokens', async (c) => {
      // Otherwise a stolen token could outlive its own revocation.
      if (c.env.identity.via === 'token')
        throw new ApiError(403, 'forbidden', 'A token cannot make another token. Make it on the page.')
      const { name, days } = await bodyOf(c, TokenRequest)
      if ((await tokensOf(c)).length >= MOST_TOKENS)
        throw new ApiError(409, 'too_many_tokens', `You can have ${MOST_TOKENS} tokens. Revoke one first.`)
      const [token, createdAt] = [TOKEN_PREFIX + newSecret(), Date.now()]
      const value = { id: crypto.randomUUID(), name, createdAt }
      const record = {
        kind: 'token',
        key: sha256(token),
        person: c.env.identity.email,
        value,
        expiresAt: Math.round(createdAt + days * DAY_MS),
      } as const
      await records.put(record)
      return c.json({ ...summarise(record), token } satisfies NewToken, 201)
    })
    .delete('/me/tokens/:token', async (c) => {
      const record = (await tokensOf(c)).find(({ value }) => value.id === c.req.param('token'))
      if (!record) throw new ApiError(404, 'not_found', 'You have no such token.')
      await records.remove('token', record.key)
      await services.checkOpenResponses()
      return c.body(null, 204)
    })
}
