import { actionOf } from '../../transcript/action'
import { findCall } from '../../transcript/edit'
import type { AgentEvent } from '../../transcript/events'
import type { Call, Exchange } from '../../transcript/model'
import { withoutEscapes } from '../../transcript/terminal-escapes'

const MARKS = { ok: '✓', error: '✗', rejected: '⊘', not_run: '–', unreported: '–' }

function titleOf(call: Call): string {
  const { command, paths, urls } = actionOf(call)
  return [call.name, command ?? [...paths, ...urls]].flat().join(' ').trim()
}

function decisionOf({ decision }: Call): string {
  if (!decision || decision.by === 'person') return ''
  const who = {
    rule: `the rule ${decision.name}`,
    hook: `the hook ${decision.name}`,
    standing: 'a standing approval',
    unattended: 'default',
  }
  return ` (${decision.isApproved ? 'allowed' : 'denied'} by ${who[decision.by]})`
}

function linesFor(event: AgentEvent, exchange: Exchange): string[] {
  const call = 'callId' in event ? findCall(exchange, event.callId)?.call : undefined
  if (event.type === 'execute' && call && !call.result) return [`· ${titleOf(call)}`]
  if (event.type === 'result' && call) return [`${MARKS[event.outcome]} ${titleOf(call)}${decisionOf(call)}`]
  if (event.type === 'session' && event.parentCallId) return [`· ${event.agent} is working`]
  if (event.type === 'notice') return [event.text]
  if (event.type === 'prompt' && event.from === 'hook') return [`A hook sent the agent back: ${event.text}`]
  if (event.type !== 'hook' || event.report.unsent) return []
  const { event: name, name: hook, status, message } = event.report
  return [
    ...(name === 'Stop' && status === 'running' ? [`· ${hook} is checking`] : []),
    ...(message ? [`${hook}: ${message}`] : []),
  ]
}

/** What a terminal shows of these events, as single lines. */
export function progressLines(events: readonly AgentEvent[], exchange: Exchange): string[] {
  return events
    .flatMap((event) => linesFor(event, exchange))
    .map((line) => withoutEscapes(line.slice(0, 1000)).replace(/\s+/g, ' '))
}
