import type { Ask, End, EventBody, Reply, Usage } from '../../transcript/events'
import { readable } from '../error-text'
import { finishReasonOf, isOutputLimit } from '../finish-reasons'
import { validate } from '../validate'
import { textIn } from './content'
import { askFor, optionFor } from './permissions'
import { describeFailure } from './problems'
import { formFor } from './questions'
import type { TrackedCall } from './tracked-call'
import type { Routed } from './traffic'
import { UpdateDecoder } from './update-decoder'
import { questionsIn } from './vendors'
import {
  agentName,
  CancelRequest,
  Elicitation,
  ElicitationAnswer,
  type Greeting,
  Notification,
  Permission,
  PermissionAnswer,
  Stop,
  UsageUpdate,
} from './wire'

const SILENCE = "Some agents end like this when their model fails, so check the agent's own log."
const STEP_LIMIT = 'The agent reached its limit of model requests for one prompt. Send another to go on.'

export type OpenRequest = {
  id: Routed['id']
  askId: string
  call?: TrackedCall
  /** The response that carries this reply. Nothing cancels the request. */
  responseFor(reply: Reply): object | undefined
  isApproval(response: unknown): boolean
}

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
  private readonly updates: UpdateDecoder
  private usage?: Usage

  constructor(context: PromptContext) {
    this.context = context
    this.updates = new UpdateDecoder(context.sessionId)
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
      case 'elicitation/create':
        return message.isResponse ? this.answered(message) : this.elicited(message, at)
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
    if (update.sessionUpdate !== 'usage_update') return this.updates.push(update)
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
    const { call, events, args } = this.updates.hold(toolCall)
    const about = this.about(id, at)
    const form = formFor(questionsIn(toolCall))
    function responseFor(reply: Reply): object | undefined {
      const optionId = optionFor(options, reply)?.optionId
      const answers = reply.decision === 'approve' ? form?.answersIn(reply) : undefined
      return optionId === undefined ? undefined : { outcome: { outcome: 'selected', optionId }, answers }
    }
    function isApproval(response: unknown): boolean {
      const { optionId } = validate(PermissionAnswer, response).outcome
      return options.some((option) => option.optionId === optionId && option.kind.startsWith('allow'))
    }
    this.requests.push({ id, askId: about.id, call, responseFor, isApproval })
    const said = textIn(toolCall.content) || (call.isActionKnown ? '' : (toolCall.title ?? ''))
    const ask: Ask = form
      ? { ...about, callId: call.id, kind: 'form', message: form.message, schema: form.schema }
      : askFor(about, { call, options, args, said })
    return [...events, { type: 'ask', ask }]
  }

  /** The ask names no call, since the call that asks goes on reporting while it waits, and that would settle the ask. */
  private elicited({ id, params }: Routed, at: number): EventBody[] {
    const { message, mode, url, requestedSchema: schema } = validate(Elicitation, params)
    const about = this.about(id, at)
    this.requests.push({
      id,
      askId: about.id,
      responseFor: (reply) =>
        reply.decision === 'approve' ? { action: 'accept', content: reply.content } : { action: 'decline' },
      isApproval: (response) => validate(ElicitationAnswer, response).action === 'accept',
    })
    const ask: Ask =
      mode === 'url'
        ? { ...about, kind: 'url', message, url: url ?? undefined }
        : { ...about, kind: 'form', message, schema }
    return [{ type: 'ask', ask }]
  }

  /** An agent that starts again also counts its requests from the start, so an ask's id has the time in it. */
  private about(requestId: Routed['id'], at: number): { id: string; agent: string; sessionId: string } {
    return { id: `${at}-${requestId}`, agent: agentName(this.context.greeting), sessionId: this.context.sessionId }
  }

  private take(id: Routed['id']): OpenRequest | undefined {
    const request = this.requests.find((open) => open.id === id)
    this.requests = this.requests.filter((open) => open !== request)
    if (request?.call) request.call.waiting = false
    return request
  }

  private answered({ id, result, error }: Routed): EventBody[] {
    const request = this.take(id)
    if (!request) return []
    const { askId, call } = request
    if (error) return [{ type: 'withdraw', askId }]
    const isApproved = request.isApproval(result)
    // The agent will report a refused call as failed.
    if (call) call.refused = !isApproved
    return [{ type: 'reply', askId, reply: { decision: isApproved ? 'approve' : 'reject' } }]
  }

  private stop({ result, error }: Routed): EventBody[] {
    const { updates } = this
    if (error) {
      const events = updates.fail(error.message)
      if (isOutputLimit(error.message)) return [...events, ...this.cutOff(this.usage)]
      return [...events, { type: 'end', kind: 'failed', ...describeFailure(error, this.context.greeting) }]
    }
    const { stopReason, usage: tokens } = validate(Stop, result)
    const about = { signal: stopReason, usage: tokens || this.usage ? { ...this.usage, ...tokens } : undefined }
    if (isOutputLimit(updates.failure ?? '')) return this.cutOff(about.usage)
    const reason = finishReasonOf(stopReason)
    const end = this.endFor(reason)
    const isClean = end.kind === 'done'
    return [...updates.finish(isClean || reason !== 'stop' ? reason : '', about, isClean), { type: 'end', ...end }]
  }

  private cutOff(usage?: Usage): EventBody[] {
    return [...this.updates.finish('length', { signal: 'error', usage }, true), { type: 'end', kind: 'done' }]
  }

  private endFor(reason: string): End {
    const { failure, isEmpty } = this.updates
    if (reason === 'cancelled') return { kind: 'cancelled' }
    if (reason === 'max_turn_requests') return { kind: 'failed', code: reason, message: STEP_LIMIT }
    if (failure !== undefined) return readable({ kind: 'failed', code: 'agent_error', message: failure || undefined })
    return { kind: 'done', message: isEmpty && reason === 'stop' ? SILENCE : undefined }
  }
}
