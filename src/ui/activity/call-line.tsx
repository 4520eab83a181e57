import { Ban, Check, ChevronDown, CircleDashed, CircleSlash, Ellipsis, Pause, X } from 'lucide-react'
import { memo, type ReactElement, useContext } from 'react'
import type { Call, Decision } from '../../transcript/model'
import type { CallStatus } from '../../transcript/view'
import { formatDuration } from '../format'
import { Spinner } from '../spinner'
import { CallTitle } from '../tools/call-title'
import { ScopeContext, useCallStatus } from './scope'

const LOOKS: Record<CallStatus, { icon: ReactElement; word: string; colour?: string }> = {
  preparing: { icon: <CircleDashed />, word: 'preparing' },
  waiting: { icon: <Pause className="scale-80 fill-wait stroke-0" />, word: 'waiting for you' },
  running: { icon: <Spinner />, word: 'running' },
  ok: { icon: <Check />, word: 'done' },
  error: { icon: <X className="text-bad" />, word: 'failed', colour: 'text-bad' },
  rejected: { icon: <Ban className="text-wait" />, word: 'rejected', colour: 'text-wait' },
  not_run: { icon: <CircleSlash />, word: 'not run', colour: 'italic' },
  unreported: { icon: <Ellipsis />, word: 'no result reported', colour: 'italic' },
  interrupted: { icon: <CircleSlash />, word: 'interrupted', colour: 'italic' },
}

const DECIDERS: Record<Decision['by'], string> = {
  person: 'you',
  rule: 'a rule',
  hook: 'a hook',
  standing: 'Always allow',
  unattended: 'default',
}

/** A rejected call already says "rejected". */
function Decided({ decision: { by, name, isApproved } }: { decision: Decision }): ReactElement {
  return (
    <span title={name} className={`shrink-0 ${isApproved ? 'text-xs' : '-ms-1 text-wait'}`}>
      {isApproved && <span className="@max-xl:sr-only">allowed </span>}by {DECIDERS[by]}
    </span>
  )
}

/** One call at a glance: its state, what it does, and how long it took. */
export const CallLine = memo(function CallLine({ call }: { call: Call }) {
  const status = useCallStatus(call)
  const { icon, word, colour } = LOOKS[status]
  // An ask can wait all night, and nothing should spin meanwhile.
  const held = useContext(ScopeContext).asks.length > 0 && status === 'running'
  const { result, startedAt } = call
  return (
    <>
      {status === 'running' && call.children.length > 0 ? <ChevronDown /> : held ? <Ellipsis /> : icon}
      <span className="min-w-0 truncate">
        <CallTitle call={call} status={status} />
      </span>
      <span className={colour ? `shrink-0 ${colour}` : 'sr-only'}>
        {result?.exitCode ? `exit ${result.exitCode}` : word}
      </span>
      {call.decision && <Decided decision={call.decision} />}
      {result && startedAt ? (
        <span className="ms-auto shrink-0 tabular-nums">{formatDuration(result.at - startedAt)}</span>
      ) : null}
    </>
  )
})
