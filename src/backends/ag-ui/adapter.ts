import type { Reply } from '../../transcript/events'
import { type Backend, BackendError, type BackendOptions, type Entry, type RunInput } from '../backend'
import { checkEndpoint } from '../endpoint'
import { HttpError, postForStream } from '../http'
import { waitingIn } from '../past'
import { only, streamRun } from '../stream-run'
import { AgUiDecoder } from './decoder'
import { resumeFor } from './interrupts'
import { Thread } from './thread'
import { type Message, newRunId } from './wire'

export type AgUiRun = { body: { messages: Message[] } & Record<string, unknown>; decoder: AgUiDecoder }

/** `held` are the replies with what was typed into their forms, which the log leaves out. */
export function agUiRun(
  { now, depart, model }: BackendOptions,
  { sessionId, text }: RunInput,
  log: readonly Entry[],
  held?: ReadonlyMap<string, Reply>,
  resumes = true,
): AgUiRun {
  const thread = new Thread(sessionId, log)
  if (!resumes) thread.interrupts = []
  const open = thread.interrupts.filter(({ expiresAt }) => !(Date.parse(expiresAt) < now()))
  if (!text && open.length < thread.interrupts.length)
    throw new BackendError(
      'expired',
      'The agent no longer waits for this reply: its request has expired. Send the prompt again.',
    )
  function reply(id: string): Reply | undefined {
    const given = held?.get(id) ?? thread.replies.get(id)
    // An approval was given for the prompt before, and must not take effect with a new one.
    return text && given?.decision === 'approve' ? undefined : given
  }
  const resume = open.map((interrupt) =>
    resumeFor(interrupt, { ask: (id) => thread.asks.get(id), reply, prompt: text }),
  )
  const [runId, messages] = [newRunId(), thread.messages()]
  const known = messages.flatMap(({ id, toolCalls }) => [id, ...(toolCalls ?? []).map((call) => call.id)])
  return {
    body: {
      threadId: thread.id,
      runId,
      protocolVersion: '1.0',
      state: thread.state,
      messages,
      tools: [],
      context: [],
      forwardedProps: { model },
      resume: resume.length > 0 ? resume : undefined,
    },
    decoder: new AgUiDecoder({ rootId: sessionId, runId, known, depart, waiting: waitingIn(log) }),
  }
}

export function createAgUi(options: BackendOptions): Backend {
  const held = new Map<string, Map<string, Reply>>()
  return {
    protocol: 'ag-ui',
    offer: async () => ({ settings: [], commands: [], files: { kinds: ['text', 'image', 'pdf'] } }),
    check: () => checkEndpoint(options),
    async reply(sessionId, ask, reply) {
      held.set(sessionId, (held.get(sessionId) ?? new Map<string, Reply>()).set(ask.id, reply))
    },
    async *run(input, signal) {
      const log = await input.past()
      let run = agUiRun(options, input, log, held.get(input.sessionId))
      held.delete(input.sessionId)
      const response = await postForStream(options, '', run.body, signal).catch((error: unknown) => {
        // A server that has forgotten its interrupts, as in a restart, would refuse every later prompt for naming them.
        const isRefusal = error instanceof HttpError && [400, 404, 409, 410, 422].includes(error.status)
        if (!isRefusal || !input.text || !run.body.resume) throw error
        run = agUiRun(options, input, log, undefined, false)
        return postForStream(options, '', run.body, signal)
      })
      yield* streamRun(options, response, only(options, 'ag-ui', run.decoder), signal)
    },
  }
}
