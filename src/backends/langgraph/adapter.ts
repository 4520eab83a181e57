import {
  type Backend,
  BackendError,
  type BackendOptions,
  type Entry,
  type RejoinInput,
  type RunInput,
  withFrame,
} from '../backend'
import { readable } from '../error-text'
import { withExtraFields } from '../extras'
import { jsonIn, recordOf, stringIn } from '../fields'
import { fixedOffer } from '../fixed-offer'
import { NO_RESULT } from '../history'
import { getStream, postForStream } from '../http'
import { partsOf } from '../prompt-parts'
import { seenIn } from '../seen'
import { eventsOfStored, exchangesAfter, forgottenSession } from '../stored-session'
import { streamRun } from '../stream-run'
import { LangGraphDecoder } from './decoder'
import { isRefusedBreakpoint, resumeFields } from './interrupts'
import { errorIn, exchangesIn } from './reader'
import { type GraphRun, isLive, runPath, Threads, threadPath } from './threads'
import { latestMessagesIn } from './wire'

/** The run outlives a lost connection, and the server keeps its frames so that they can be read again. */
const STREAMING = {
  stream_mode: ['messages-tuple', 'updates'],
  stream_subgraphs: true,
  stream_resumable: true,
  on_disconnect: 'continue',
  metadata: { client: 'upshot' },
}

/** `known` holds the ids of the exchange's messages from before this run. */
type Bookmark = { runId: string; known: string[] }

const isOurs = (run?: GraphRun): boolean => recordOf(run?.metadata).client === STREAMING.metadata.client

function parseBookmark(value = ''): Bookmark {
  const { runId, known } = recordOf(jsonIn(value))
  return { runId: stringIn(runId), known: Array.isArray(known) ? known.map(String) : [] }
}

function promptMessages({ system }: BackendOptions, input: RunInput, state: unknown): object[] {
  const { words, media } = partsOf(input)
  const files = media.map(({ kind, url, data, mediaType, name }) =>
    kind === 'image'
      ? { type: 'image_url', image_url: { url } }
      : { type: 'file', base64: data, mime_type: mediaType, filename: name },
  )
  // Stop can leave a call without its result, and the provider would then refuse every later prompt.
  const latest = latestMessagesIn(recordOf(state).values)
  const open = latest
    .flatMap(({ calls }) => calls)
    .filter(({ id }) => !latest.some(({ result }) => result?.callId === id))
  return [
    // A message with a known id replaces the earlier one, so the thread holds one system prompt.
    ...(system ? [{ role: 'system', content: system, id: 'upshot-system' }] : []),
    ...open.map(({ id, name }) => ({ role: 'tool', tool_call_id: id, name, content: NO_RESULT })),
    { role: 'user', content: files.length > 0 ? [{ type: 'text', text: words }, ...files] : words },
  ]
}

export function createLangGraph(options: BackendOptions): Backend {
  const threads = new Threads(options)
  const { now, onViolation } = options

  async function* read(
    response: Response,
    input: RunInput,
    bookmark: Bookmark,
    signal: AbortSignal,
  ): AsyncGenerator<Entry> {
    const { sessionId, resume } = input
    const decoder = new LangGraphDecoder({
      rootId: sessionId,
      onViolation,
      waiting: resume?.openCalls,
      known: bookmark.known,
    })
    // A proxy can close the response in good order while the graph still runs.
    async function isRunOver(): Promise<boolean> {
      const run = bookmark.runId ? await threads.run(sessionId, bookmark.runId).catch(() => undefined) : undefined
      return !isLive(run)
    }
    for await (const entry of streamRun(options, response, { protocol: 'langgraph', decoder, isRunOver }, signal)) {
      const cause =
        entry.type === 'end' &&
        entry.kind === 'failed' &&
        errorIn(await threads.state(sessionId).catch(() => undefined))
      yield cause ? { ...entry, ...readable({ kind: 'failed', code: entry.code, message: cause }) } : entry
      if (bookmark.runId || entry.type !== 'frame' || entry.event !== 'metadata') continue
      bookmark.runId = stringIn(recordOf(jsonIn(entry.data)).run_id)
      yield { at: now(), type: 'bookmark', value: JSON.stringify(bookmark) }
    }
  }

  /** For a run whose frames the server has dropped. Once the run is over, the thread's state has its outcome. */
  async function* readOutcome(
    { sessionId, seen, resume }: RejoinInput,
    { runId, known }: Bookmark,
  ): AsyncGenerator<Entry> {
    if (isLive(await threads.run(sessionId, runId))) return yield { at: now(), type: 'end', kind: 'disconnected' }
    const isLatest = (await threads.latestRun(sessionId))?.run_id === runId
    const frames = isLatest ? exchangesIn(await threads.state(sessionId)).at(-1)?.frames : undefined
    if (!frames) throw new BackendError('gone', 'The server no longer has the run.')
    const decoder = new LangGraphDecoder({ rootId: sessionId, waiting: resume?.openCalls, known, seen: seenIn(seen) })
    yield { at: now(), type: 'connection', isLost: false }
    for (const { event, json } of frames) {
      const frame = { event, data: JSON.stringify(json) }
      yield* withFrame(frame, now(), decoder.push(frame, now()))
    }
    yield* decoder.end(now())
  }

  return {
    protocol: 'langgraph',
    async check() {
      await threads.assistants()
    },
    agents: async () => (await threads.assistants()).map(({ assistantId: _, ...choice }) => choice),
    offer: fixedOffer(),
    list: () => threads.list(),
    fork: async (sessionId, prompts) => ({ id: await threads.fork(sessionId, prompts) }),
    isRunning: (sessionId) =>
      threads.latestRun(sessionId).then(
        (run) => isLive(run) && !isOurs(run),
        () => false,
      ),

    async load(sessionId, knownPrompts) {
      // A graph can add human messages of its own, so only another client's run can have added a prompt.
      if (knownPrompts.length > 0 && isOurs(await threads.latestRun(sessionId))) return []
      const exchanges = exchangesAfter(exchangesIn(await threads.state(sessionId)), knownPrompts)
      return eventsOfStored(exchanges, () => new LangGraphDecoder({ rootId: sessionId }))
    },

    async *run(input, signal) {
      const { sessionId, resume } = input
      if (resume && isRefusedBreakpoint(resume)) return yield { at: now(), type: 'end', kind: 'rejected' }
      const assistant = input.agent ?? (await threads.assistants())[0]?.id
      if (!assistant) throw new BackendError('no_agent', `${options.url} has no assistant. Check its langgraph.json.`)
      const state = await threads.state(sessionId)
      const fields = resume
        ? resumeFields(state, resume)
        : { input: { messages: promptMessages(options, input, state) } }
      if (!fields) throw new BackendError('expired', 'The agent no longer waits for this reply. Send the prompt again.')
      if (!state) await threads.create({ thread_id: sessionId, if_exists: 'do_nothing' })
      if (!state && input.hasPast) yield forgottenSession(now())
      const body = withExtraFields(options, input, { assistant_id: assistant, ...STREAMING, ...fields })
      // The server refuses an input beside a command.
      const response = await postForStream(
        options,
        `${threadPath(sessionId)}/runs/stream`,
        resume ? { ...body, input: undefined, ...fields } : body,
        signal,
      )
      const known = resume ? latestMessagesIn(state?.values).map(({ id }) => id) : []
      yield* read(response, input, { runId: '', known }, signal)
    },

    async *rejoin(input, signal) {
      const bookmark = parseBookmark(input.bookmark)
      const fromStart = { ...options, protocolHeaders: { 'last-event-id': '-1' } }
      const response = await getStream(fromStart, `${runPath(input.sessionId, bookmark.runId)}/stream`, signal)
      let isReplay = false
      for await (const entry of read(response, input, bookmark, signal)) {
        if (!isReplay && entry.type === 'frame' && entry.event === 'metadata') {
          isReplay = true
          yield { at: now(), type: 'connection', isLost: false, replays: true }
        }
        if (isReplay) yield entry
      }
      if (!isReplay) yield* readOutcome(input, bookmark)
    },

    async cancel(sessionId, bookmark) {
      const latest = bookmark ? undefined : await threads.latestRun(sessionId)
      const runId = bookmark ? parseBookmark(bookmark).runId : isOurs(latest) && isLive(latest) && latest?.run_id
      if (runId) await threads.cancel(sessionId, runId)
    },
  }
}
