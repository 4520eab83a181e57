import { Hono } from 'hono'
import * as v from 'valibot'
import { ApiError } from '../../engine/api/api-error'
import type { Member } from '../../engine/api/team-contract'
import { auditRoutes } from '../../engine/http/audit-routes'
import { bodyOf } from '../../engine/http/request-body'
import { log } from '../log'
import { emailIn, isListed, personId } from '../people'
import { setRetentionDays } from '../retention'
import type { TeamEnv, TeamServices } from './route-context'

const Retention = v.object({ days: v.nullable(v.pipe(v.number(), v.integer(), v.minValue(1))) })

/** The team's Insights, its people and its retention period. Only admins get in. */
export function adminRoutes(services: TeamServices): Hono<TeamEnv> {
  const { config, storage } = services
  const { records, teamAudit } = storage
  return new Hono<TeamEnv>()
    .use(async (c, next) => {
      if (!isListed(config.team.admins, c.env.identity.email))
        throw new ApiError(403, 'forbidden', 'Only an admin of this Upshot can do that.')
      await next()
    })
    .route('/audit', auditRoutes(teamAudit))
    .get('/people', async (c) => {
      const people = (await records.list('person')).map(
        ({ person, value }): Member => ({
          email: person,
          lastSeenAt: Number(value.lastSeenAt),
          isAllowed: isListed(config.team.allow, person),
        }),
      )
      return c.json(people.sort((a, b) => a.email.localeCompare(b.email)))
    })
    .delete('/people/:email', async (c) => {
      const [email, admin] = [emailIn(c.req.param('email')), c.env.identity.email]
      if (!email || !(await records.get('person', email)))
        throw new ApiError(404, 'not_found', 'Nobody with this address has used this Upshot.')
      if (email === admin) throw new ApiError(409, 'self', 'You cannot erase yourself. Ask another admin.')
      await storage.erase(email)
      log('info', 'person_erased', { person: personId(email), by: personId(admin) })
      await services.checkOpenResponses()
      return c.body(null, 204)
    })
    .put('/retention', async (c) => {
      const { days } = await bodyOf(c, Retention)
      await setRetentionDays(records, days ?? undefined)
      log('info', 'retention_set', { days: days ?? undefined, by: personId(c.env.identity.email) })
      return c.body(null, 204)
    })
}
