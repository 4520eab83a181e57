import type { EventBody, Usage } from '../../transcript/events'
import { validate } from '../validate'
import { textIn } from './content'
import { askFor } from './permissions'
import { describeFailure } from './problems'
import type { TrackedCall } from './tracked-call'
import type { Routed } from './traffic'
import { Turns } from './turns'
import {
  agentName,
  CancelRequest,
  type Greeting,
  Notification,
  Permission,
  PermissionAnswer,
  type PermissionOption,
  Stop,
  UsageUpdate,
} from './wire'

const FINISHES = new Map([
  ['end_turn', 'stop'],
  ['max_tokens', 'length'],
])
const SILENCE = "Some agents end like this when their model fails, so check the agent's own log."
const STEP_LIMIT = 'The agent reached its limit of model requests for one prompt. Send another to go on.'

export type OpenRequest = { id: Routed['id']; askId: string; options: PermissionOption[]; call: TrackedCall }

export type PromptContext = {
  sessionId: string
  greeting?: Greeting
  /** What the session had cost before this prompt, if that is known: ACP reports only the total. */
  costBefore?: number
}

/** Decodes what passes between a `session/prompt` and its response, in both directions. */
export class PromptDecoder {
  requests: OpenRequest[] = []
  private readonly context: PromptContext
  private readonly turns: Turns
  private usage?: Usage

  constructor(context: PromptContext) {
    this.context = context
    this.turns = new Turns(context.sessionId)
  }

  /** Throws on a malformed message, and can go on afterwards. */
  push(message: Routed, at: number): EventBody[] {
    const { sessionId, greeting } = this.context
    switch (message.method) {
      case 'session/prompt':
        return message.isResponse
          ? this.stop(message)
          : [{ type: 'session', id: sessionId, agent: agentName(greeting) }]
      case 'session/update':
        return this.update(message)
      case 'session/request_permission':
        return message.isResponse ? this.answered(message) : this.asked(message, at)
      case '$/cancel_request': {
        const request = message.from === 'agent' && this.take(validate(CancelRequest, message.params).requestId)
        return request ? [{ type: 'withdraw', askId: request.askId }] : []
      }
      default:
        return []
    }
  }

  private update({ params }: Routed): EventBody[] {
    const { update } = validate(Notification, params)
    if (update.sessionUpdate !== 'usage_update') return this.turns.push(update)
    const { used, size, cost } = validate(UsageUpdate, update)
    const { costBefore } = this.context
    const spent = cost?.currency === 'USD' && costBefore !== undefined ? cost.amount - costBefore : -1
    this.usage = {
      contextTokens: used ?? undefined,
      contextLimit: size ?? undefined,
      cost: spent >= 0 ? spent : this.usage?.cost,
    }
    return []
  }

  private asked({ id, params }: Routed, at: number): EventBody[] {
    const { toolCall, options } = validate(Permission, params)
    const { sessionId, greeting } = this.context
    const { call, events, args } = this.turns.hold(toolCall)
    // An agent that starts again also counts its requests from the start.
    const askId = `${at}-${id}`
    this.requests.push({ id, askId, options, call })
    const about = { id: askId, agent: agentName(greeting), sessionId }
    const said = textIn(toolCall.content) || (call.isActionKnown ? '' : (toolCall.title ?? ''))
    return [...events, { type: 'ask', ask: askFor(about, { call, options, args, said }) }]
  }

  private take(id: Routed['id']): OpenRequest | undefined {
    const request = this.requests.find((open) => open.id === id)
    this.requests = this.requests.filter((open) => open !== request)
    if (request) request.call.waiting = false
    return request
  }

  private answered({ id, result, error }: Routed): EventBody[] {
    const request = this.take(id)
    if (!request) return []
    const { askId, options, call } = request
    if (error) return [{ type: 'withdraw', askId }]
    const { optionId } = validate(PermissionAnswer, result).outcome
    // The agent will report a refused call as failed.
    call.refused = !options.some((option) => option.optionId === optionId && option.kind.startsWith('allow'))
    return [{ type: 'reply', askId, reply: call.refused ? { decision: 'reject' } : { decision: 'approve' } }]
  }

  private stop({ result, error }: Routed): EventBody[] {
    if (error) return [{ type: 'end', kind: 'failed', ...describeFailure(error, this.context.greeting) }]
    const { stopReason, usage: tokens } = validate(Stop, result)
    const usage = tokens || this.usage ? { ...this.usage, ...tokens } : undefined
    const reason = FINISHES.get(stopReason) ?? stopReason
    const finish = this.turns.finish(reason, usage)
    if (reason === 'cancelled') return [finish, { type: 'end', kind: 'cancelled' }]
    if (reason === 'max_turn_requests')
      return [finish, { type: 'end', kind: 'failed', code: reason, message: STEP_LIMIT }]
    return [
      ...this.turns.abandonCalls(),
      finish,
      { type: 'end', kind: 'done', message: this.turns.isEmpty && reason === 'stop' ? SILENCE : undefined },
    ]
  }
}
