import { array, type GenericSchema, type InferOutput, looseObject, optional, unknown } from 'valibot'
import { BackendError, type BackendOptions } from '../backend'
import { HttpError, type Request, readJson, send } from '../http'
import { validate } from '../validate'
import { Agents, Config, Created, History, Models, SessionStatus, Sessions } from './wire'

/** The server holds a session for a moment after its stream ends or is aborted. A 409 has no side effects. */
const BUSY_WAITS_MS = [50, 150, 300, 500, 1000]

/** The server's router compares the raw path, so a name must be escaped exactly as Go escapes it. */
function segment(name: string): string {
  return encodeURIComponent(name)
    .replace(/%(?:24|26|2B|2C|3A|3B|3D|40)/g, decodeURIComponent)
    .replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
}

/** The routes of `docker agent serve api`. */
export class Api {
  private readonly options: BackendOptions

  constructor(options: BackendOptions) {
    this.options = { ...options, url: options.url.replace(/\/(api(\/(v1|ping|agents|sessions)(\/.*)?)?|v1)$/, '') }
  }

  private read<Output>(schema: GenericSchema<unknown, Output>, path: string, request?: Request): Promise<Output> {
    return readJson(this.options, 'docker-agent', schema, `/api${path}`, request)
  }

  agents(): Promise<{ name: string; description: string }[]> {
    return this.read(Agents, '/agents')
  }

  sessions(): Promise<{ id: string; title: string; created_at: string; working_dir: string }[]> {
    return this.read(Sessions, '/sessions')
  }

  async create(title: string, cwd?: string, signal?: AbortSignal): Promise<{ id: string; working_dir: string }> {
    try {
      return await this.read(Created, '/sessions', { body: { title, working_dir: cwd }, signal })
    } catch (error) {
      if (!cwd || !(error instanceof HttpError) || !/director|stat /.test(error.detail)) throw error
      throw new BackendError(
        'bad_directory',
        `The server cannot work in ${cwd} (${error.detail}). Choose a folder that exists on its machine${cwd.startsWith('~') ? ', written out without ~' : ''}.`,
      )
    }
  }

  history(id: string, signal?: AbortSignal): Promise<History> {
    return this.read(History, `/sessions/${segment(id)}`, { signal })
  }

  /** Also gives each message with all its fields, for copying it to another session. */
  async historyWithRaw(id: string): Promise<{ history: History; rawMessages: unknown[] }> {
    const raw = await this.read(looseObject({ messages: optional(array(unknown()), []) }), `/sessions/${segment(id)}`)
    return { history: validate(History, raw), rawMessages: raw.messages }
  }

  /** The March release lacks this route. Later ones answer 404 until this server process has run the session. */
  status(id: string): Promise<InferOutput<typeof SessionStatus> | undefined> {
    return this.read(SessionStatus, `/sessions/${segment(id)}/status`).catch(() => undefined)
  }

  async isRunning(id: string): Promise<boolean> {
    return (await this.status(id))?.streaming ?? false
  }

  async tell(
    id: string,
    route: 'resume' | 'elicitation' | 'title' | 'tokens' | 'steer' | 'messages',
    body: object,
  ): Promise<void> {
    const method = route === 'title' || route === 'tokens' ? 'PATCH' : 'POST'
    const response = await send(this.options, `/api/sessions/${segment(id)}/${route}`, { method, body })
    await response.text()
  }

  config(agent: string): Promise<Config> {
    return this.read(Config, `/agents/${segment(agent)}`)
  }

  /** The March release lacks this route. Later ones answer 404 until this server process has run the session. */
  models(id: string): Promise<Models | undefined> {
    return this.read(Models, `/sessions/${segment(id)}/models`).catch(() => undefined)
  }

  fork(id: string, index: number): Promise<{ id: string }> {
    return this.read(Created, `/sessions/${segment(id)}/fork`, { body: { user_message_index: index } })
  }

  async run(
    id: string,
    agent: string,
    message: object,
    model: string | undefined,
    signal: AbortSignal,
  ): Promise<Response> {
    const messages = [message]
    const waits = [...BUSY_WAITS_MS]
    let body: object = { messages, model }
    for (;;) {
      try {
        return await send(this.options, `/api/sessions/${segment(id)}/agent/${segment(agent)}`, {
          body,
          signal,
          hasNoTimeout: true,
        })
      } catch (error) {
        if (!(error instanceof HttpError)) throw error
        if (error.status === 400 && error.detail.includes('cannot unmarshal object') && body !== messages) {
          // The March release takes a bare list, and decodes the body before it does anything.
          body = messages
        } else if (error.status === 409 && waits.length > 0) {
          await new Promise((resolve) => setTimeout(resolve, waits.shift()))
        } else if (/session not found/.test(error.detail)) {
          throw new BackendError(
            'unknown_session',
            `${this.options.url} no longer has this session. Start a new conversation.`,
          )
        } else throw error
      }
    }
  }
}
