import type { Reply } from '../../transcript/events'
import { type Backend, BackendError, type BackendOptions, type RunInput } from '../backend'
import { checkEndpoint } from '../endpoint'
import { withExtraFields } from '../extras'
import { fixedOffer } from '../fixed-offer'
import { HttpError, postForStream } from '../http'
import { streamRun } from '../stream-run'
import { AgUiDecoder } from './decoder'
import { resumeFor } from './interrupts'
import { replaceState } from './shared-state'
import { Thread } from './thread'
import { type Message, newRunId } from './wire'

const SYSTEM_ID = 'upshot-system'

export type AgUiRun = { body: { messages: Message[] } & Record<string, unknown>; decoder: AgUiDecoder }

/** Without `resumes`, the request does not name the interrupts that are still open. */
export function agUiRun(options: BackendOptions, input: RunInput, resumes = true): AgUiRun {
  const { now, onViolation, model, system } = options
  const { sessionId, past = [], client } = input
  const thread = new Thread(past, sessionId)
  if (!resumes) thread.interrupts = []
  const open = thread.interrupts.filter(({ expiresAt }) => !(Date.parse(expiresAt) < now()))
  if (input.resume && open.length < thread.interrupts.length)
    throw new BackendError(
      'expired',
      'The agent no longer waits for this reply: its request has expired. Send the prompt again.',
    )
  function reply(id: string): Reply | undefined {
    const given = thread.replies.get(id)
    if (given?.decision !== 'approve') return given
    // An approval was given for the prompt before, and must not take effect with a new one.
    return input.resume && { ...given, content: input.resume.forms[id] }
  }
  const resume = open.map((interrupt) =>
    resumeFor(interrupt, { ask: (id) => thread.asks.get(id), reply, prompt: input.text }),
  )
  const runId = newRunId()
  // A server's snapshot can bring an earlier system prompt back into the thread.
  const messages = thread.messages().filter(({ id }) => id !== SYSTEM_ID)
  if (system) messages.unshift({ id: SYSTEM_ID, role: 'system', content: system })
  const known = messages.flatMap(({ id, toolCalls }) => [id, ...(toolCalls ?? []).map((call) => call.id)])
  const state = client?.state === undefined ? thread.state : replaceState(thread.state, client.state)
  return {
    body: withExtraFields(options, input, {
      threadId: thread.id,
      runId,
      protocolVersion: '1.0',
      state,
      messages,
      tools: client?.tools ?? [],
      context: [],
      forwardedProps: { model },
      resume: resume.length > 0 ? resume : undefined,
    }),
    decoder: new AgUiDecoder({
      rootId: sessionId,
      runId,
      known,
      activityTypes: client?.activityTypes,
      state,
      onViolation,
      waiting: input.resume?.openCalls,
    }),
  }
}

export function createAgUi(options: BackendOptions): Backend {
  return {
    protocol: 'ag-ui',
    offer: fixedOffer(),
    check: () => checkEndpoint(options),
    buildHistory: (past, sessionId) => new Thread(past, sessionId),
    async *run(input, signal) {
      let run = agUiRun(options, input)
      const response = await postForStream(options, '', run.body, signal).catch((error: unknown) => {
        // A server that has forgotten its interrupts, as in a restart, would refuse every later prompt for naming them.
        const isRefusal = error instanceof HttpError && [400, 404, 409, 410, 422].includes(error.status)
        if (!isRefusal || input.resume || !run.body.resume) throw error
        run = agUiRun(options, input, false)
        return postForStream(options, '', run.body, signal)
      })
      yield* streamRun(options, response, { protocol: 'ag-ui', decoder: run.decoder }, signal)
    },
  }
}
