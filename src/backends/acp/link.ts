import {
  type AgentRequestMethod,
  type AgentRequestParamsByMethod,
  type AnyMessage,
  type ClientConnection,
  client,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
} from '@agentclientprotocol/sdk'
import * as v from 'valibot'
import { BackendError, causeOf } from '../backend'
import { validate } from '../validate'
import { withTimeout } from '../with-timeout'
import { describeFailure } from './problems'
import { createRouter, type Routed, type Side } from './traffic'
import { Greeting, Message } from './wire'

/** Long enough for `npx` to fetch an agent first. */
const GREETING_WITHIN_S = 60
const LAST_WORDS_MS = 1000

/** A running agent, however it was started. */
export type Peer = {
  input: WritableStream<Uint8Array>
  output: ReadableStream<Uint8Array>
  /** Resolves with how it ended, such as "exited with status 1". */
  ended: Promise<string>
  /** The end of what it has written to standard error. */
  stderr(): string
  stop(): Promise<void>
}

export type Listener = (message: Routed, data: string) => void

type Params<Method> = Method extends AgentRequestMethod ? AgentRequestParamsByMethod[Method] : object

/** The connection to one agent process. Listeners hear every message of both sides, in order, before the SDK acts on it. */
export class Link {
  readonly listeners = new Set<Listener>()
  greeting?: Greeting
  private readonly peer: Peer
  private readonly name: string
  private readonly connection: ClientConnection
  private readonly route = createRouter()
  private readonly answers = new Map<
    Routed['id'],
    { given: Promise<object | undefined>; give(response?: object): void }
  >()
  private loss?: Promise<BackendError>

  constructor(peer: Peer, name: string) {
    this.peer = peer
    this.name = name
    const { readable, writable } = ndJsonStream(peer.input, peer.output)
    const writer = writable.getWriter()
    this.connection = client({ name: 'upshot' })
      .onRequest('session/request_permission', ({ requestId }) =>
        this.response(requestId, { outcome: { outcome: 'cancelled' as const } }),
      )
      .onRequest('elicitation/create', ({ requestId }) => this.response(requestId, { action: 'cancel' as const }))
      .connect({
        readable: readable.pipeThrough(
          new TransformStream({ transform: (message, next) => next.enqueue(this.hear('agent', message)) }),
        ),
        writable: new WritableStream({ write: (message) => writer.write(this.hear('client', message)) }),
      })
    // A child of the agent can hold its output open after it has gone.
    void peer.ended.then(() => withTimeout(LAST_WORDS_MS, this.connection.closed)).then(() => this.connection.close())
    void this.connection.closed.then(() => this.lost())
  }

  get isOpen(): boolean {
    return !this.connection.signal.aborted
  }

  private hear(from: Side, sent: AnyMessage): AnyMessage {
    const parsed = v.safeParse(Message, sent)
    if (!parsed.success) return sent
    const message = this.route(from, parsed.output)
    const data = JSON.stringify(sent)
    if (from === 'client' && message.isResponse) this.answers.delete(message.id)
    for (const listener of this.listeners) listener(message, data)
    return sent
  }

  /** Keeps a request of the agent's open until `answer`. One that no listener holds is cancelled. */
  hold(requestId: Routed['id']): void {
    let give: (response?: object) => void = () => {}
    const given = new Promise<object | undefined>((resolve) => {
      give = resolve
    })
    this.answers.set(requestId, { given, give })
  }

  answer(requestId: Routed['id'], response?: object): void {
    this.answers.get(requestId)?.give(response)
  }

  private async response<Response>(requestId: Routed['id'], cancelled: Response): Promise<Response> {
    return ((await this.answers.get(requestId)?.given) as Response | undefined) ?? cancelled
  }

  private withStderr(code: string, text: string): BackendError {
    const stderr = this.peer.stderr()
    return new BackendError(code, stderr ? `${text} Its standard error ends:\n${stderr}` : text)
  }

  private lost(): Promise<BackendError> {
    this.loss ??= withTimeout(LAST_WORDS_MS, this.peer.ended).then((ending) => {
      void this.peer.stop()
      const how = ending ?? `broke the connection (${causeOf(this.connection.signal.reason)})`
      const advice = this.greeting
        ? 'It starts again at the next prompt.'
        : 'Check that its command starts an ACP agent.'
      return this.withStderr('agent_exited', `The agent "${this.name}" ${how}. ${advice}`)
    })
    return this.loss
  }

  async request<Method extends string, Output>(
    method: Method,
    params: Params<Method>,
    schema: v.GenericSchema<unknown, Output>,
  ): Promise<Output> {
    const result = await this.connection.agent.request<unknown>(method, params).catch(async (error: unknown) => {
      if (!(error instanceof RequestError)) throw await this.lost()
      const { code, message, raw } = describeFailure(error, this.greeting)
      throw new BackendError(code, message, raw)
    })
    try {
      return validate(schema, result ?? {})
    } catch (error) {
      throw new BackendError('bad_response', `The agent's response to ${method} is not ACP v1: ${causeOf(error)}.`)
    }
  }

  cancel(sessionId: string): void {
    this.connection.agent.notify('session/cancel', { sessionId }).catch(() => {})
  }

  async greet(): Promise<void> {
    const clientCapabilities = {
      auth: { terminal: true },
      elicitation: { form: {}, url: {} },
      session: { notices: {}, compaction: {} },
    }
    const asked = this.request('initialize', { protocolVersion: PROTOCOL_VERSION, clientCapabilities }, Greeting)
    const settled = await withTimeout(GREETING_WITHIN_S * 1000, Promise.allSettled([asked]))
    if (!settled) {
      const text = `The agent "${this.name}" did not answer within ${GREETING_WITHIN_S} s. Check that its command speaks ACP on standard input and output.`
      throw this.withStderr('no_greeting', text)
    }
    this.greeting = await asked
    const { protocolVersion } = this.greeting
    if (protocolVersion !== PROTOCOL_VERSION)
      throw new BackendError(
        'acp_version',
        `The agent speaks ACP version ${protocolVersion}, and Upshot speaks version ${PROTOCOL_VERSION}.`,
      )
  }

  close(): Promise<void> {
    this.connection.close()
    return this.peer.stop()
  }
}
