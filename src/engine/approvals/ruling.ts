import type { Ask, Decider, HookReport, Reply } from '../../transcript/events'
import { type Exchange, isAtApprovalLimit } from '../../transcript/model'
import { withoutEscapes } from '../../transcript/terminal-escapes'
import type { Approvals } from '../api/contract'
import type { RuleVerdict } from './evaluate'

/** A reply that is given in the person's place. Without `by`, it comes from a standing approval. */
export type Ruling = { reply: Reply; by?: Decider }

const APPROVE: Reply = { decision: 'approve' }

export function denialBy(rule: string): Ruling {
  const reason = `The rule ${rule} denies this call. Do not try to get the same effect in another way.`
  return { reply: { decision: 'reject', reason }, by: { kind: 'rule', name: rule } }
}

/** Whether a rule or a hook insists that the person decides. A hook that gave no verdict does. */
export function needsPerson(verdict: RuleVerdict | undefined, reports: readonly HookReport[]): boolean {
  return verdict?.kind === 'ask' || reports.some(({ status, decision }) => status !== 'passed' || decision === 'ask')
}

/**
 * Decides an approval that no rule denies, once its hooks have finished. Undefined leaves it to the person. A hook's deny
 * comes first, then whatever insists on the person, and then an allow rule, a hook's allow and a standing approval.
 */
export function rulingOn(
  ask: Ask & { kind: 'approval' },
  exchange: Exchange,
  verdict: RuleVerdict | undefined,
  { approvesAll, approves }: Approvals,
): Ruling | undefined {
  const reports = exchange.hooks.filter(({ askId }) => askId === ask.id)
  const denial =
    reports.find(({ status }) => status === 'stopped') ?? reports.find(({ status }) => status === 'blocked')
  if (denial) {
    const stop = denial.status === 'stopped' || undefined
    const reason = denial.text && withoutEscapes(denial.text)
    return { reply: { decision: 'reject', reason, stop }, by: { kind: 'hook', name: denial.name } }
  }
  if (needsPerson(verdict, reports)) return undefined
  if (verdict?.kind === 'allow') return { reply: APPROVE, by: { kind: 'rule', name: verdict.rule } }
  const allowing = reports.find(({ decision }) => decision === 'allow')
  if (allowing) return { reply: APPROVE, by: { kind: 'hook', name: allowing.name } }
  return !isAtApprovalLimit(exchange) && (approvesAll || approves?.includes(ask.tool)) ? { reply: APPROVE } : undefined
}
