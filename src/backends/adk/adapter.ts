import * as v from 'valibot'
import { type Backend, BackendError, type BackendOptions, type RunInput, type SessionSummary } from '../backend'
import { withExtraFields } from '../extras'
import { count, list, stringIn } from '../fields'
import { fixedOffer } from '../fixed-offer'
import { excerpt, ignoreNotFound, postForStream, readJson } from '../http'
import { partsOf } from '../prompt-parts'
import { countKnown, eventsOfStored, exchangesAfter, forgottenSession } from '../stored-session'
import { streamRun } from '../stream-run'
import { adkResponseTo, hasDeclinedWorkflowInput } from './calls'
import { AdkDecoder } from './decoder'
import { exchangesIn, promptIn } from './reader'

const KIND = "ADK's API server"
/** The list has no titles, so each listed session has to be read once. */
const MAX_LISTED = 50
const TITLE_LENGTH = 60

const Session = v.object({
  id: v.string(),
  appName: v.string(),
  events: list(v.record(v.string(), v.unknown())),
  lastUpdateTime: count,
})
type Session = v.InferOutput<typeof Session>

/** ADK has no system role, so a system prompt leads the first message of a session. */
function partsFor(input: RunInput, system?: string): object[] {
  if (input.resume)
    return input.resume.answers.map(({ ask, reply }) => ({ functionResponse: adkResponseTo(ask, reply) }))
  const { words, media } = partsOf(input)
  const files = media.map(({ mediaType, data }) => ({ inlineData: { mimeType: mediaType, data } }))
  return [...(system ? [{ text: system }] : []), { text: words }, ...files]
}

export function createAdk(options: BackendOptions): Backend {
  const { system, now, onViolation } = options
  // `adk web` calls its person "user", so both show the same sessions.
  const userId = stringIn(options.body?.userId, 'user')
  const titles = new Map<string, string>()
  const appsBySession = new Map<string, string>()
  const sessionsPath = (app: string): string =>
    `/apps/${encodeURIComponent(app)}/users/${encodeURIComponent(userId)}/sessions`
  const apps = (): Promise<string[]> => readJson(options, KIND, v.array(v.string()), '/list-apps')
  const create = (app: string, body: object): Promise<Session> =>
    readJson(options, KIND, Session, sessionsPath(app), { body })
  const read = (app: string, id: string): Promise<Session | undefined> =>
    readJson(options, KIND, Session, `${sessionsPath(app)}/${encodeURIComponent(id)}`).catch(ignoreNotFound)

  async function find(id: string): Promise<Session | undefined> {
    const known = appsBySession.get(id)
    for (const app of known ? [known] : await apps()) {
      const session = await read(app, id)
      if (session) return session
    }
    return undefined
  }
  async function summarise({ id, appName, lastUpdateTime }: Session): Promise<SessionSummary[]> {
    appsBySession.set(id, appName)
    const title = titles.get(id) || excerpt(exchangesIn(await read(appName, id), system)[0]?.prompt ?? '', TITLE_LENGTH)
    titles.set(id, title)
    return title ? [{ id, title, createdAt: Math.round((lastUpdateTime ?? 0) * 1000), agent: appName }] : []
  }

  return {
    protocol: 'adk',
    async check() {
      await apps()
    },
    agents: async () => (await apps()).map((id) => ({ id })),
    offer: fixedOffer(),

    async list() {
      const lists = await Promise.all(
        (await apps()).map((app) => readJson(options, KIND, v.array(Session), sessionsPath(app))),
      )
      const latest = lists.flat().sort((a, b) => (b.lastUpdateTime ?? 0) - (a.lastUpdateTime ?? 0))
      return (await Promise.all(latest.slice(0, MAX_LISTED).map(summarise))).flat()
    },

    async load(sessionId, knownPrompts) {
      const exchanges = exchangesAfter(exchangesIn(await find(sessionId), system), knownPrompts)
      return eventsOfStored(exchanges, () => new AdkDecoder({ rootId: sessionId }))
    },

    async fork(sessionId, prompts) {
      const session = await find(sessionId)
      if (!session)
        throw new BackendError('session_lost', 'The server no longer has this session, so it cannot be forked.')
      const starts = session.events.flatMap((event, index) => (promptIn(event) === undefined ? [] : index))
      const cut = starts[countKnown(exchangesIn(session, system), prompts)]
      return { id: (await create(session.appName, { events: session.events.slice(0, cut) })).id }
    },

    async *run(input, signal) {
      const { sessionId, resume } = input
      const appName = input.agent ?? (await apps())[0]
      if (!appName)
        throw new BackendError('no_agent', `${options.url} has no app. Start it in the folder above your agent's.`)
      appsBySession.set(sessionId, appName)
      const session = await read(appName, sessionId)
      if (!session && resume)
        throw new BackendError('expired', 'The agent no longer waits for this reply. Send the prompt again.')
      if (session && resume && hasDeclinedWorkflowInput(resume, session.events))
        return yield { at: now(), type: 'end', kind: 'rejected' }
      if (!session) await create(appName, { sessionId })
      if (!session && input.hasPast) yield forgottenSession(now())
      const newMessage = { role: 'user', parts: partsFor(input, session?.events.length ? undefined : system) }
      const body = withExtraFields(options, input, { appName, userId, sessionId, newMessage, streaming: true })
      const response = await postForStream(options, '/run_sse', body, signal)
      const decoder = new AdkDecoder({ rootId: sessionId, onViolation, waiting: resume?.openCalls })
      yield* streamRun(options, response, { protocol: 'adk', decoder }, signal)
    },
  }
}
