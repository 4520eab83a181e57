import { Hono } from 'hono'
import { ApiError } from '../api/api-error'
import type { Rules } from '../api/contract'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'

/** Listing the approval rules, and removing those that were made on the page. */
export function ruleRoutes({ permissions }: Services, registry: Registry): Hono {
  function without(rules: readonly string[], rule: string | undefined): string[] {
    if (rule !== undefined && rules.includes(rule)) return rules.filter((it) => it !== rule)
    throw new ApiError(
      404,
      'not_found',
      'There is no such rule. A rule in the configuration can be removed only there.',
    )
  }
  return new Hono()
    .get('/', async (c) => {
      const headers = await registry.catalog.undeleted()
      const conversations = headers.flatMap(({ id, title, rules }) => (rules?.length ? { id, title, rules } : []))
      return c.json({
        configured: permissions.configured,
        saved: await permissions.readSaved(),
        conversations,
      } satisfies Rules)
    })
    .delete('/', async (c) => {
      const { rule, conversation: id } = c.req.query()
      if (id === undefined) await permissions.changeSaved((rules) => without(rules, rule))
      else await registry.use(id, (it) => it.edit(() => it.log.update({ rules: without(it.header.rules ?? [], rule) })))
      return c.body(null, 204)
    })
}
