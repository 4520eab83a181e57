import { type Attributes, ROOT_CONTEXT, type Span, SpanStatusCode, type Tracer, trace } from '@opentelemetry/api'
import type { TracedExchange } from '../../engine/tracing/tracing'
import type { Ask, HookReport } from '../../transcript/events'
import { toArray } from '../../transcript/list'
import { type Call, rootOf, type Session } from '../../transcript/model'
import { settles } from '../../transcript/reduce'
import { straysOf } from '../../transcript/view'

/* The names follow https://opentelemetry.io/docs/specs/semconv/gen-ai/gen-ai-agent-spans/. Ours start with `upshot.`. */

type Period = { from: number; to: number }

const messages = (role: string, content: string, more = {}): string =>
  JSON.stringify([{ role, parts: [{ type: 'text', content }], ...more }])

function agentAttributes(name: string | undefined, { conversationId, protocol }: TracedExchange): Attributes {
  return {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.provider.name': protocol,
    'gen_ai.agent.name': name || undefined,
    'gen_ai.conversation.id': conversationId,
  }
}

function rootAttributes(traced: TracedExchange, withContent: boolean): Attributes {
  const { payload, exchange, conversationId, backend, model } = traced
  const { finish_reason: finish, usage } = payload
  return {
    ...agentAttributes(payload.agent, traced),
    'gen_ai.request.model': model,
    'user.email': traced.person,
    'gen_ai.response.finish_reasons': finish ? [finish] : undefined,
    'gen_ai.usage.input_tokens': usage?.input_tokens,
    'gen_ai.usage.output_tokens': usage?.output_tokens,
    'upshot.cost_usd': payload.cost,
    'upshot.cost_partial': payload.cost_partial,
    'upshot.backend': backend.replace(/\?.*/, ''),
    'upshot.exchange_id': `${conversationId}:${exchange.index + 1}`,
    'upshot.ending': payload.stop_reason ?? payload.error_type,
    'error.type': payload.error_type,
    ...(withContent && {
      'gen_ai.input.messages': messages('user', payload.prompt ?? ''),
      'gen_ai.output.messages': messages('assistant', payload.response, { finish_reason: finish ?? 'stop' }),
    }),
  }
}

function callAttributes({ id, name, args, result, decision }: Call, withContent: boolean): Attributes {
  return {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': name,
    'gen_ai.tool.call.id': id,
    'upshot.outcome': result?.outcome ?? 'interrupted',
    'upshot.decided_by': decision?.by,
    'error.type': result?.outcome === 'error' ? 'tool_error' : undefined,
    ...(withContent && { 'gen_ai.tool.call.arguments': args, 'gen_ai.tool.call.result': result?.output }),
  }
}

/** The time for which each ask waited for a person. One that was answered in the person's place did not wait. */
function waitsIn({ events }: TracedExchange): (Period & { ask: Ask; decision?: string })[] {
  const waits = []
  let open: { ask: Ask; from: number }[] = []
  for (const event of events) {
    if (event.type === 'ask') open.push({ ask: event.ask, from: event.at })
    const over = open.filter(({ ask }) => settles(event, ask))
    open = over.length > 0 ? open.filter((it) => !over.includes(it)) : open
    const reply = event.type === 'reply' ? event : undefined
    if (!reply?.auto && !reply?.by)
      waits.push(...over.map((it) => ({ ...it, to: event.at, decision: reply?.reply.decision })))
    if (event.type === 'end' && event.kind !== 'waiting') break
  }
  return waits
}

function hooksIn({ events, exchange }: TracedExchange): (Period & { report: HookReport })[] {
  const hooks = new Map<string, Period & { report: HookReport }>()
  let latest = exchange.index
  for (const event of events) {
    if (event.type === 'prompt') latest = event.index ?? latest
    if (event.type !== 'hook' || latest - event.ago !== exchange.index || event.report.unsent) continue
    hooks.set(event.report.id, {
      from: hooks.get(event.report.id)?.from ?? event.at,
      to: event.at,
      report: event.report,
    })
  }
  return [...hooks.values()]
}

/** Ends the exchange's span, and writes the spans inside it with the times that the log has. */
export function writeSpans(tracer: Tracer, root: Span, traced: TracedExchange, withContent: boolean): void {
  const { exchange, payload } = traced
  const whole = { from: exchange.startedAt, to: exchange.end?.at ?? exchange.startedAt }
  const callSpans = new Map<string | undefined, Span>()

  function finish(span: Span, attributes: Attributes, to: number): Span {
    span.setAttributes(attributes)
    if (attributes['error.type']) span.setStatus({ code: SpanStatusCode.ERROR })
    span.end(new Date(to))
    return span
  }
  function add(name: string, parent: Span, { from, to }: Period, attributes: Attributes): Span {
    const span = tracer.startSpan(name.trim(), { startTime: new Date(from) }, trace.setSpan(ROOT_CONTEXT, parent))
    return finish(span, attributes, Math.max(from, to))
  }
  function addCalls(session: Session | undefined, parent: Span, period: Period): void {
    for (const turn of session ? toArray(session.steps) : []) {
      for (const call of turn.kind === 'turn' ? toArray(turn.calls) : []) {
        // A call that was asked about begins before it runs, so that the wait lies inside it.
        const from = (call.decision ? undefined : call.startedAt) || (turn.kind === 'turn' && turn.at) || period.from
        const own = { from, to: call.result?.at || period.to }
        const span = add(`execute_tool ${call.name}`, parent, own, callAttributes(call, withContent))
        callSpans.set(call.id, span)
        for (const id of call.children) addChild(exchange.sessions.get(id), span, own)
      }
    }
  }
  function addChild(child: Session | undefined, parent: Span, period: Period): void {
    if (!child) return
    const usages = traced.events.flatMap(
      (it) => ((it.type === 'finish' || it.type === 'usage') && it.sessionId === child.id && it.usage) || [],
    )
    const sum = (key: 'inputTokens' | 'outputTokens' | 'cost'): number | undefined =>
      usages.some((it) => it[key] !== undefined) ? usages.reduce((total, it) => total + (it[key] ?? 0), 0) : undefined
    const spent = {
      'gen_ai.usage.input_tokens': sum('inputTokens'),
      'gen_ai.usage.output_tokens': sum('outputTokens'),
      'upshot.cost_usd': sum('cost'),
    }
    addCalls(
      child,
      add(`invoke_agent ${child.agent}`, parent, period, { ...agentAttributes(child.agent, traced), ...spent }),
      period,
    )
  }

  addCalls(rootOf(exchange), root, whole)
  for (const stray of straysOf(exchange)) addChild(stray, root, whole)
  for (const { ask, decision, ...period } of waitsIn(traced))
    add('wait_for_person', callSpans.get(ask.callId) ?? root, period, {
      'upshot.ask.kind': ask.kind,
      'upshot.ask.decision': decision,
    })
  const hooks = hooksIn(traced)
  for (const { report, ...period } of hooks) {
    const { event, name, status } = report
    const attributes = { 'upshot.hook.event': event, 'upshot.hook.name': name, 'upshot.hook.status': status }
    add(`hook ${event} ${name}`, root, period, {
      ...attributes,
      'error.type': status === 'failed' ? 'hook_failed' : undefined,
    })
  }
  root.updateName(`invoke_agent ${payload.agent ?? ''}`.trim())
  finish(
    root,
    rootAttributes(traced, withContent),
    hooks.reduce((latest, { to }) => Math.max(latest, to), whole.to),
  )
}
