import { type Context, Hono } from 'hono'
import * as v from 'valibot'
import type { Backend } from '../../backends/backend'
import { fileProblem } from '../../transcript/attachments'
import { ApiError } from '../api/api-error'
import type { NewPrompt } from '../api/contract'
import { describeUpload, pictureIdsIn, readBlob } from '../conversation/attachments'
import { connectionOf, requireCanMove } from '../conversation/backend-of'
import type { Conversation } from '../conversation/conversation'
import { pageOfEntries } from '../conversation/entries'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import { createConversation } from '../library/create'
import { forkConversation } from '../library/fork'
import { ReplySchema } from '../storage/event-schema'
import { summarise } from '../storage/header'
import { createOnce } from './once'
import { bodyOf } from './request-body'

const filled = v.pipe(v.string(), v.regex(/\S/))
const optional = v.optional(v.string())
const flag = v.optional(v.boolean())
const whole = (least: number): v.GenericSchema<number> => v.pipe(v.number(), v.integer(), v.minValue(least))
const base64 = v.pipe(
  v.string(),
  v.check((text) => text.length % 4 === 0 && !/[^\w+/=]|_|=[^=]|===/.test(text), 'it is not base64'),
)
const Prompt = v.object({
  text: filled,
  agent: optional,
  cwd: optional,
  backend: optional,
  settings: v.optional(v.record(v.string(), v.string())),
  files: v.optional(v.array(v.object({ name: filled, mediaType: v.string(), data: base64 }))),
  key: v.optional(v.pipe(v.string(), v.maxLength(200))),
})
const Change = v.object({
  title: v.optional(v.pipe(filled, v.trim())),
  // Only the end of a run marks it, and the log clears a field with null.
  unread: v.optional(
    v.pipe(
      v.literal(false),
      v.transform(() => null),
    ),
  ),
  paused: flag,
  pinned: flag,
  approvesAll: flag,
  approves: v.optional(v.array(v.string())),
  confirmsCwd: flag,
  leavesOutPictures: v.optional(v.literal(true)),
  backend: optional,
})

async function checkFiles({ files = [] }: NewPrompt, find: () => Promise<{ backend: Backend }>): Promise<void> {
  const problem =
    files.length > 0 && fileProblem(files.map(describeUpload), (await (await find()).backend.offer?.({}))?.files)
  if (problem) throw new ApiError(400, 'bad_file', problem)
}

const Answer = v.intersect([ReplySchema, v.object({ remember: v.optional(v.picklist(['conversation', 'always'])) })])

const QueuedChange = v.object({ text: v.optional(filled), position: v.optional(whole(0)), editing: flag })

type Work = (conversation: Conversation, c: Context) => Promise<object | void>

/** Starting conversations, and directing their runs. */
export function conversationRoutes(services: Services, registry: Registry): Hono {
  const { connections, hooks, newId } = services
  const once = createOnce()
  const param = (c: Context, name: string): string => c.req.param(name) ?? ''
  /** A route about one conversation. It answers 204 if `work` gives nothing. */
  const about =
    (work: Work, status: 200 | 201 = 200) =>
    async (c: Context) => {
      const body = await registry.use(param(c, 'id'), (conversation) => work(conversation, c))
      return body ? c.json(body, status) : c.body(null, 204)
    }

  async function promptFor(conversation: Conversation, c: Context): Promise<NewPrompt> {
    const prompt = await bodyOf(c, Prompt)
    const isKnown = connections.has(conversation.header.backend)
    const id = isKnown || !prompt.backend ? conversation.header.backend : (await connectionOf(conversation)).id
    if (id !== (prompt.backend ?? id))
      throw new ApiError(
        409,
        'other_backend',
        `This conversation is with ${id}, not ${prompt.backend}. Nothing was sent.`,
      )
    await checkFiles(prompt, () => connectionOf(conversation))
    return prompt
  }

  async function change(conversation: Conversation, c: Context): Promise<void> {
    const body = await bodyOf(c, Change)
    if (Object.keys(body).length === 0)
      throw new ApiError(
        400,
        'bad_request',
        `The request's body is wrong: it has none of ${Object.keys(Change.entries).join(', ')}.`,
      )
    const { confirmsCwd, leavesOutPictures, paused, ...set } = body
    if (set.backend !== undefined) await requireCanMove(await connections.use(set.backend), conversation.header)
    await conversation.edit(() => {
      if (set.backend !== undefined && conversation.status)
        throw new ApiError(409, 'busy', 'The agent is still working. Wait for it, or press Stop.')
      const cwd = conversation.header.unconfirmedCwd
      const folder = cwd && confirmsCwd !== undefined && { unconfirmedCwd: null, ...(confirmsCwd && { cwd }) }
      if (folder || Object.keys(set).length > 0) conversation.log.update({ ...set, ...folder })
      if (leavesOutPictures) conversation.log.update({ leftOutFiles: pictureIdsIn(conversation.log) })
    })
    const { backend, sessionId } = conversation.header
    const { title } = set
    // Our log holds the title, so a backend that is away only misses its copy.
    if (title)
      connections
        .use(backend)
        .then((own) => own.backend.rename?.(sessionId, title))
        .catch(() => {})
    if (paused !== undefined) await conversation.command({ type: 'setPaused', isPaused: paused })
    if (set.approvesAll || set.approves?.length) await conversation.applyRules()
  }

  async function steer(conversation: Conversation, c: Context): Promise<void> {
    const { text, key = newId() } = await bodyOf(c, v.pick(Prompt, ['text', 'key']))
    await conversation.steer(key, text)
  }

  async function fork(conversation: Conversation, c: Context): Promise<object> {
    const { exchange } = await bodyOf(c, v.object({ exchange: whole(1) }))
    return { id: (await forkConversation(services, registry, conversation, exchange - 1)).header.id }
  }

  async function create(c: Context): Promise<Response> {
    const prompt = await bodyOf(c, Prompt)
    await checkFiles(prompt, () => connections.use(prompt.backend))
    const id = await once(prompt.key, async () => {
      const conversation = await createConversation(services, registry, prompt, c.req.raw.signal)
      await conversation.send(prompt)
      return conversation.header.id
    })
    return c.json({ id }, 201)
  }

  const positionIn = (c: Context): number => Math.max(0, Math.trunc(Number(c.req.query('from'))) || 0)
  return new Hono()
    .get('/', async (c) => c.json((await registry.catalog.all()).map(summarise)))
    .post('/', create)
    .patch('/:id', about(change))
    .get(
      '/:id/entries',
      about(({ log }, c) => pageOfEntries(log, positionIn(c))),
    )
    .get(
      '/:id/files/:file',
      about(async ({ log }, c) => ({ data: await readBlob(log, param(c, 'file')) })),
    )
    .post('/:id/forks', about(fork, 201))
    .post(
      '/:id/prompts',
      about(async (it, c) => it.send(await promptFor(it, c))),
    )
    .post('/:id/steers', about(steer))
    .post(
      '/:id/queue',
      about(async (it, c) => it.enqueue(await promptFor(it, c))),
    )
    .patch(
      '/:id/queue/:key',
      about(async (it, c) =>
        it.command({ type: 'changeQueued', key: param(c, 'key'), ...(await bodyOf(c, QueuedChange)) }),
      ),
    )
    .post(
      '/:id/queue/:key/steer',
      about((it, c) => it.steer(param(c, 'key'))),
    )
    .delete(
      '/:id/queue/:key?',
      about((it, c) => it.command({ type: 'dequeue', key: c.req.param('key') })),
    )
    .post(
      '/:id/asks/:ask',
      about(async (it, c) => {
        const { remember, ...reply } = await bodyOf(c, Answer)
        await it.reply(param(c, 'ask'), reply, { remember })
      }),
    )
    .get(
      '/:id/asks/:ask/rules',
      about((it, c) => it.ruleOfferFor(param(c, 'ask'))),
    )
    .post(
      '/:id/stop',
      about((it) => it.command({ type: 'stop', end: { kind: 'cancelled' } })),
    )
    .delete(
      '/:id/hooks/:hook?',
      about(async ({ header }, c) =>
        hooks.skip(header.id, { exchange: Number(c.req.query('exchange')) || undefined, hook: c.req.param('hook') }),
      ),
    )
}
