import * as v from 'valibot'
import type { EventBody } from '../../transcript/events'
import { recordOf } from '../fields'
import { validate } from '../validate'
import { plainText } from './content'
import { HistoryDecoder } from './history'
import { PromptDecoder } from './prompt-decoder'
import { createRouter, type Routed } from './traffic'
import { agentName, Greeting, Message, Notification, Prompt } from './wire'

const Line = v.object({ dir: v.picklist(['client->agent', 'agent->client']), msg: Message })
const InFolder = v.object({ cwd: v.string() })

/** Decodes a log of `{dir, msg}` lines, or of bare messages. It follows one prompt or one load at a time. */
export class LogDecoder {
  cwd?: string
  private readonly route = createRouter()
  private greeting?: Greeting
  private current?: { sessionId: string; decoder: PromptDecoder | HistoryDecoder }
  /** A load replays what an earlier part of the log has already shown. */
  private readonly shown = new Set<string>()

  /** Throws on a malformed line, and can go on afterwards. */
  push(line: unknown): EventBody[] {
    const { dir, msg } = recordOf(line).jsonrpc
      ? { dir: undefined, msg: validate(Message, line) }
      : validate(Line, line)
    const message = this.route(dir && (dir === 'client->agent' ? 'client' : 'agent'), msg)
    const { method, isResponse, sessionId, params, result } = message
    if (method === 'initialize' && result) this.greeting = validate(Greeting, result)
    if (message.from === 'client' && v.is(InFolder, params)) this.cwd = params.cwd
    if (sessionId !== undefined && !isResponse && (method === 'session/prompt' || method === 'session/load'))
      return this.begin(message, sessionId)
    const { current } = this
    if (!current || (sessionId ?? current.sessionId) !== current.sessionId) return []
    const { decoder } = current
    if (decoder instanceof PromptDecoder) {
      const events = decoder.push(message, 0)
      if (method === 'session/prompt') this.current = undefined
      return events
    }
    if (method === 'session/update') return decoder.push(validate(Notification, params).update)
    if (method !== 'session/load') return []
    this.current = undefined
    return decoder.end()
  }

  end(): EventBody[] {
    const decoder = this.current?.decoder
    this.current = undefined
    if (!decoder) return []
    const cut = { type: 'end', kind: 'disconnected', message: 'The log ends before the agent finished.' } as const
    return decoder instanceof PromptDecoder
      ? [cut]
      : decoder
          .end()
          .map((event) => (event.type === 'end' ? cut : event))
          .filter(({ type }) => type !== 'finish' && type !== 'result')
  }

  private begin(message: Routed, sessionId: string): EventBody[] {
    const { greeting } = this
    const prompt = message.method === 'session/prompt' ? validate(Prompt, message.params).prompt : undefined
    if (!prompt && this.shown.has(sessionId)) return []
    const closing = this.end()
    this.shown.add(sessionId)
    if (!prompt) {
      this.current = { sessionId, decoder: new HistoryDecoder(sessionId, agentName(greeting)) }
      return closing
    }
    const decoder = new PromptDecoder({ sessionId, greeting })
    this.current = { sessionId, decoder }
    const text = prompt.map(plainText).join('\n')
    return [...closing, { type: 'prompt', text, from: 'user' }, ...decoder.push(message, 0)]
  }
}
