import { type Context, Hono } from 'hono'
import * as v from 'valibot'
import type { Backend } from '../backends/backend'
import { fileProblem } from '../transcript/attachments'
import { described, readFile } from './attachments'
import type { NewPrompt } from './contract'
import type { Conversation } from './conversation'
import type { Conversations } from './conversations'
import { ReplySchema } from './event-schema'
import { createConversation } from './new-conversations'
import { createOnce } from './once'
import { changeQueued, dequeue, enqueue, findQueued } from './queue'
import { Refusal } from './refusal'
import { bodyOf } from './request-body'
import type { Runs } from './runs'
import type { Services } from './services'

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
})

async function checkFiles({ files = [] }: NewPrompt, find: () => Promise<{ backend: Backend }>): Promise<void> {
  const problem =
    files.length > 0 && fileProblem(files.map(described), (await (await find()).backend.offer?.({}))?.files)
  if (problem) throw new Refusal(400, 'bad_file', problem)
}

/** Starting conversations, and directing their runs. */
export function conversationRoutes(services: Services, conversations: Conversations, runs: Runs): Hono {
  const { connections, newId } = services
  const once = createOnce()
  const opened = (c: Context): Promise<Conversation> => conversations.open(c.req.param('id') ?? '')
  async function promptFor(c: Context): Promise<[Conversation, NewPrompt]> {
    const [prompt, conversation] = [await bodyOf(c, Prompt), await opened(c)]
    const { id } = prompt.backend === undefined ? {} : await conversations.connectionOf(conversation)
    if (id !== prompt.backend)
      throw new Refusal(
        409,
        'other_backend',
        `This conversation is with ${id}, not ${prompt.backend}. Nothing was sent.`,
      )
    await checkFiles(prompt, () => conversations.connectionOf(conversation))
    return [conversation, prompt]
  }
  /** For a route that answers with no body. */
  const act = (work: (c: Context) => Promise<unknown>) => async (c: Context) => {
    await work(c)
    return c.body(null, 204)
  }
  const param = (c: Context, name: string): string => c.req.param(name) ?? ''

  async function change(c: Context): Promise<void> {
    const [body, conversation] = [await bodyOf(c, Change), await opened(c)]
    if (Object.keys(body).length === 0)
      throw new Refusal(
        400,
        'bad_request',
        `The request's body is wrong: it has none of ${Object.keys(Change.entries).join(', ')}.`,
      )
    const { confirmsCwd, ...set } = body
    await conversation.edit(() => {
      const cwd = conversation.header.unconfirmedCwd
      const folder = cwd && confirmsCwd !== undefined && { unconfirmedCwd: null, ...(confirmsCwd && { cwd }) }
      conversation.update({ ...set, ...folder })
    })
    const { id, backend, sessionId } = conversation.header
    const { title } = set
    // Our log holds the title, so a backend that is away only misses its copy.
    if (title)
      connections
        .use(backend)
        .then((own) => own.backend.rename?.(sessionId, title))
        .catch(() => {})
    if (set.paused === false) await runs.advance(conversation)
    if (set.approvesAll || set.approves?.length) await runs.rulesChanged(id)
  }

  async function send(c: Context): Promise<void> {
    const [conversation, prompt] = await promptFor(c)
    await once(prompt.key && `${conversation.header.id} ${prompt.key}`, () => runs.send(conversation, prompt))
  }

  async function queue(conversation: Conversation, prompt: NewPrompt): Promise<void> {
    await enqueue(conversation, prompt, newId)
    await runs.advance(conversation)
  }

  /** A run that has just ended cannot be steered, and the message is then the next prompt. */
  async function steer(c: Context): Promise<void> {
    const [{ text, key }, conversation] = [await bodyOf(c, v.pick(Prompt, ['text', 'key'])), await opened(c)]
    if (!(await runs.steer(conversation.header.id, text, key))) await queue(conversation, { text, key })
  }

  async function steerQueued(c: Context): Promise<void> {
    const conversation = await opened(c)
    const { key, text, files } = findQueued(conversation, param(c, 'key'))
    if (files) throw new Refusal(409, 'cannot_steer', 'A message with files cannot steer. It waits for its turn.')
    const { id } = conversation.header
    await once(`${id} steer ${key}`, async () => (await runs.steer(id, text)) && dequeue(conversation, key))
  }

  const QueuedChange = v.object({ text: v.optional(filled), position: v.optional(whole(0)) })
  return new Hono()
    .get('/', async (c) => c.json(await conversations.catalog.stored()))
    .post('/', async (c) => {
      const prompt = await bodyOf(c, Prompt)
      await checkFiles(prompt, () => connections.use(prompt.backend))
      const id = await once(prompt.key, async () => {
        const conversation = await createConversation(services, conversations, prompt, c.req.raw.signal)
        await runs.send(conversation, prompt)
        return conversation.header.id
      })
      return c.json({ id }, 201)
    })
    .patch('/:id', act(change))
    .get('/:id/entries', async (c) =>
      c.json(await (await opened(c)).entries(Math.max(0, Math.trunc(Number(c.req.query('from'))) || 0))),
    )
    .get('/:id/files/:file', async (c) => c.json({ data: await readFile(await opened(c), c.req.param('file')) }))
    .post('/:id/forks', async (c) => {
      const { exchange } = await bodyOf(c, v.object({ exchange: whole(1) }))
      return c.json({ id: await runs.fork(await opened(c), exchange - 1) }, 201)
    })
    .post('/:id/prompts', act(send))
    .post('/:id/steers', act(steer))
    .post(
      '/:id/queue',
      act(async (c) => queue(...(await promptFor(c)))),
    )
    .patch(
      '/:id/queue/:key',
      act(async (c) => changeQueued(await opened(c), param(c, 'key'), await bodyOf(c, QueuedChange))),
    )
    .post('/:id/queue/:key/steer', act(steerQueued))
    .delete(
      '/:id/queue/:key?',
      act(async (c) => dequeue(await opened(c), c.req.param('key'))),
    )
    .post(
      '/:id/asks/:ask',
      act(async (c) => runs.reply(param(c, 'id'), param(c, 'ask'), await bodyOf(c, ReplySchema))),
    )
    .post(
      '/:id/stop',
      act((c) => runs.stop(param(c, 'id'))),
    )
    .delete(
      '/:id/hooks/:hook?',
      act(async (c) => {
        const exchange = Number(c.req.query('exchange')) || undefined
        runs.hooks.skip(param(c, 'id'), { exchange, hook: c.req.param('hook') })
      }),
    )
}
