import type { Ask, Reply } from '../../transcript/events'
import { type Exchange, isAtApprovalLimit } from '../../transcript/model'
import type { Approvals } from '../api/contract'

/** Whether a standing approval answers this ask, which is the oldest open one of its exchange. */
export function isApprovedByRule({ approvesAll, approves }: Approvals, exchange: Exchange, ask: Ask): boolean {
  if (ask.kind !== 'approval' || isAtApprovalLimit(exchange)) return false
  return Boolean(approvesAll || approves?.includes(ask.tool))
}

/** The tools that run without asking after this reply, if it adds one. An agent that offers its own standing approval keeps that itself. */
export function approvesAfter({ approves = [] }: Approvals, ask: Ask, reply: Reply): string[] | undefined {
  const adds = reply.decision === 'approve' && reply.always && ask.kind === 'approval' && ask.tool && !ask.always
  return adds ? [...new Set([...approves, ask.tool])] : undefined
}
