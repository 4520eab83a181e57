import type { Backend } from '../../backends/backend'
import { actionOf } from '../../transcript/action'
import { actionOfAsk } from '../../transcript/action-of-ask'
import { checkOn } from '../../transcript/decisions'
import { findCall } from '../../transcript/edit'
import type { Ask, End, EventOf } from '../../transcript/events'
import type { Exchange } from '../../transcript/model'
import type { RuleOffer, RuleReach } from '../api/contract'
import type { Scope } from '../approvals/permissions'
import { denialBy, needsPerson, type Ruling, rulingOn } from '../approvals/ruling'
import type { ConversationLog } from './conversation-log'
import { type HookEvents, PERMISSION_EVENTS } from './hook-events'
import type { Services } from './services'

const LOOPBACK = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:|\/|\?|$)/i

/** Applies the rules, the permission hooks and the standing approvals to one conversation's calls. */
export class Approver {
  /** Whether the agent works on this machine, so that its paths mean the files here. */
  private isLocal = false
  private readonly log: ConversationLog
  private readonly services: Services
  private readonly hookEvents: HookEvents
  private readonly onVerdict: () => void
  /** The calls of the live exchange that have been compared with the deny rules, by their order. */
  private readonly watched = new Set<number>()

  /** `onVerdict` is called when a permission hook has finished. */
  constructor(log: ConversationLog, services: Services, hookEvents: HookEvents, onVerdict: () => void) {
    this.log = log
    this.services = services
    this.hookEvents = hookEvents
    this.onVerdict = onVerdict
  }

  private get scope(): Scope {
    const { rules, cwd } = this.log.header
    return { rules, cwd, isLocal: this.isLocal }
  }

  /** Call it before each request. Between two requests it needs no backend, since such a backend is a server. */
  async prepare(backend?: Backend): Promise<void> {
    const address = this.services.connections.list().find(({ id }) => id === this.log.header.backend)?.address
    this.isLocal = backend?.runsHere ?? LOOPBACK.test(address ?? '')
    this.watched.clear()
    await this.services.permissions.prepare(this.log.header.rules)
  }

  /** Undefined while a hook checks the ask, and when the ask is left to the person. */
  rulingOn(ask: Ask): Ruling | undefined {
    const { log, services } = this
    const exchange = log.exchange as Exchange
    const action = actionOfAsk(exchange, ask)
    const verdict = action && services.permissions.judge(action, this.scope)
    if (verdict?.kind === 'deny') return denialBy(verdict.rule)
    if (!action || ask.kind !== 'approval') return undefined
    if (!exchange.hooks.some(({ askId }) => askId === ask.id))
      this.hookEvents.checkAsk(exchange, ask, action, this.onVerdict)
    const checked = log.exchange as Exchange
    return checkOn(checked, ask) ? undefined : rulingOn(ask, checked, verdict, log.header)
  }

  /** Whether the agent must go on asking about this tool, so that the rules and the hooks see each call. */
  keepsAlwaysHere(ask: Ask): boolean {
    const action = actionOfAsk(this.log.exchange as Exchange, ask)
    const hasHooks = PERMISSION_EVENTS.some((event) => this.services.hooks.has(event))
    return hasHooks || (action !== undefined && this.services.permissions.isGuarded(action))
  }

  async offerFor(ask: Ask): Promise<RuleOffer> {
    const { permissions } = this.services
    const exchange = this.log.exchange as Exchange
    const action = ask.kind === 'approval' ? actionOfAsk(exchange, ask) : undefined
    const keepsAlwaysHere = this.keepsAlwaysHere(ask)
    const verdict = action && permissions.judge(action, this.scope)
    const isInsisted = needsPerson(
      verdict,
      exchange.hooks.filter(({ askId }) => askId === ask.id),
    )
    const suggest = async (forGood: boolean): Promise<string[]> =>
      action && !isInsisted ? permissions.suggest(action, this.scope, forGood) : []
    return {
      rules: { conversation: await suggest(false), always: await suggest(true) },
      askedBy: verdict?.kind === 'ask' ? { rule: verdict.rule, isUnsure: verdict.isUnsure } : undefined,
      needsPerson: isInsisted,
      keepsAlwaysHere,
    }
  }

  /** Adds the rules that were offered for an ask. */
  async remember({ rules }: RuleOffer, reach: RuleReach): Promise<void> {
    const { log, services } = this
    if (reach === 'always') await services.permissions.changeSaved((saved) => [...saved, ...rules.always])
    else log.update({ rules: [...new Set([...(log.header.rules ?? []), ...rules.conversation])] })
  }

  /** The ending for a run in which a denied call has run without asking. An error with no output may be the agent's own refusal. */
  endIfDeniedCallRan(event: EventOf<'output' | 'result'>): End | undefined {
    const { permissions } = this.services
    const { exchange } = this.log
    const hasRun = event.type === 'output' ? event.delta !== '' : event.outcome === 'ok' || event.exitCode !== undefined
    const call = hasRun && permissions.configured.deny.length > 0 && exchange && findCall(exchange, event.callId)?.call
    if (!call || call.decision || this.watched.has(call.order)) return undefined
    this.watched.add(call.order)
    const verdict = permissions.judge(actionOf(call), this.scope)
    if (verdict?.kind !== 'deny') return undefined
    const message = `The agent ran ${call.name} without asking, although the rule ${verdict.rule} denies that call. Upshot has stopped the run, but the call has had its effect. Set the agent to ask before it uses this tool.`
    return { kind: 'failed', code: 'denied_call_ran', message }
  }
}
