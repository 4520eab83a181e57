import { type Context, Hono } from 'hono'
import * as v from 'valibot'
import { ApiError } from '../api/api-error'
import type { Project } from '../api/project-contract'
import { isInside } from '../approvals/path-patterns'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import type { Span } from '../projects/change-records'
import type { ChangeTracker } from '../projects/change-tracker'
import { matchFiles } from '../projects/mentions'
import { changeSetOf, revert, textsOf } from '../projects/review'
import { bodyOf } from './request-body'

const Revert = v.object({
  exchange: v.pipe(v.number(), v.integer(), v.minValue(1)),
  paths: v.pipe(v.array(v.string()), v.nonEmpty()),
  undo: v.optional(v.boolean()),
})

function spanIn(c: Context): Span {
  const exchange = c.req.query('exchange')
  if (exchange === undefined) return 'all'
  if (/^[1-9]\d{0,8}$/.test(exchange)) return Number(exchange)
  throw new ApiError(400, 'bad_request', `"exchange" is a number that counts from 1, not "${exchange}".`)
}

/** The folders that an agent on this machine works in, and what it has changed there. */
export function projectRoutes({ tracker, connections, store, mask }: Services, registry: Registry): Hono {
  function requireTracker(): ChangeTracker {
    if (tracker) return tracker
    throw new ApiError(404, 'no_folders', 'This Upshot has no access to the folders of its machine.')
  }

  /** `home` is where the query's backend works by default, and `folder` the real folder that the query means. */
  async function placeIn(c: Context): Promise<{ home?: string; folder?: string }> {
    const { workspace } = requireTracker()
    const { id, backend } = await connections.use(c.req.query('backend'))
    if (!connections.isLocal(id, backend))
      throw new ApiError(404, 'no_folders', 'This agent does not work in the folders of this machine.')
    const { home } = backend
    const given = c.req.query('folder') || home
    return { home, folder: given && (await workspace.findFolder(given, home)) }
  }

  async function hasLiveRun(root: string): Promise<boolean> {
    const busy = registry.inMemory().flatMap(({ header, isBusy }) => (isBusy ? header.id : []))
    for (const id of [...Object.keys(registry.statuses()), ...busy]) {
      const cwd = registry.catalog.get(id)?.cwd
      const folder = cwd && (await requireTracker().workspace.findFolder(cwd))
      if (folder && (isInside(root, folder) || isInside(folder, root))) return true
    }
    return false
  }

  async function changesIn(c: Context): Promise<Parameters<typeof changeSetOf>> {
    const changes = requireTracker()
    const { id } = (await registry.open(c.req.param('id') ?? '')).header
    return [await changes.recordOf(id, spanIn(c)), changes.workspace.snapshotsOf(id)]
  }

  return new Hono()
    .get('/project', async (c) => {
      const { folder } = await placeIn(c)
      return c.json({ folder, branch: folder && (await tracker?.workspace.branchOf(folder)) } satisfies Project)
    })
    .get('/project/folders', async (c) => {
      const { home } = await placeIn(c)
      return c.json(await requireTracker().workspace.completeFolder(c.req.query('q') ?? '', home))
    })
    .get('/project/files', async (c) => {
      const { folder } = await placeIn(c)
      return c.json(
        folder ? matchFiles(await requireTracker().workspace.listFiles(folder), c.req.query('q') ?? '') : [],
      )
    })
    .get('/conversations/:id/changes', async (c) => c.json(mask(await changeSetOf(...(await changesIn(c))))))
    .get('/conversations/:id/changes/file', async (c) =>
      c.json(mask(await textsOf(...(await changesIn(c)), c.req.query('path') ?? ''))),
    )
    .post('/conversations/:id/reverts', async (c) => {
      const changes = requireTracker()
      const request = await bodyOf(c, Revert)
      await registry.use(c.req.param('id'), ({ header: { id } }) =>
        changes.asRevert(id, () =>
          revert(request, { id, store, hasLiveRun, snapshots: changes.workspace.snapshotsOf(id) }),
        ),
      )
      return c.body(null, 204)
    })
}
