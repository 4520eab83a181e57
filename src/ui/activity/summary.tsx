import { Fragment, type ReactElement, type ReactNode, useSyncExternalStore } from 'react'
import { useChatView } from '../../chat/view'
import type { Answer } from '../../transcript/answer'
import { durationOf } from '../../transcript/duration'
import { type Call, type Exchange, rootOf } from '../../transcript/model'
import { currentWork, statusOf } from '../../transcript/view'
import { AgentName } from '../agent-name'
import { formatCount, formatDuration } from '../format'
import { CallTitle } from '../tools/call-title'
import { useCallStatus } from './scope'

const NAMED_AGENTS = 3

function Elapsed({ since }: { since: number }): ReactNode {
  const { clock } = useChatView()
  const now = useSyncExternalStore(clock.subscribe, clock.now)
  return formatDuration(Math.max(1000, now - since))
}

function Dotted({ parts }: { parts: Record<string, ReactNode> }): ReactNode {
  const shown = Object.entries(parts).filter(([, part]) => part)
  return shown.map(([key, part], index) => (
    <Fragment key={key}>
      {index > 0 && ' · '}
      <span className="whitespace-nowrap">{part}</span>
    </Fragment>
  ))
}

function CurrentCall({ call }: { call: Call }): ReactElement {
  return <CallTitle call={call} status={useCallStatus(call)} />
}

/** The words of the activity line: what is happening, or what happened. */
export function Summary({ exchange, answer }: { exchange: Exchange; answer?: Answer }): ReactElement {
  const { calls, failed, rejected, notRun, compactions, agents, reasoned } = exchange.tally
  const status = statusOf(exchange)
  const steps = calls > 0 && formatCount(calls, 'step')
  const trouble = {
    failed: failed > 0 && <span className="text-bad">{failed} failed</span>,
    rejected: rejected > 0 && <span className="text-wait">{rejected} rejected</span>,
    notRun: notRun > 0 && <span className="italic">{notRun} not run</span>,
  }

  if (status === 'ended') {
    const duration = durationOf(exchange)
    const verb = calls === 0 && reasoned ? 'Thought' : 'Worked'
    const others = [...agents.values()].slice(rootOf(exchange)?.agent ? 1 : 0)
    const named = Object.fromEntries(
      others.slice(0, NAMED_AGENTS).map((name) => [`agent:${name}`, <AgentName key={name} name={name} />]),
    )
    const more = others.length > NAMED_AGENTS && `${others.length - NAMED_AGENTS} more`
    return (
      <span className="min-w-0">
        <Dotted
          parts={{
            time: duration ? `${verb} for ${formatDuration(duration)}` : verb,
            steps,
            ...named,
            more,
            compacted: compactions > 0 && 'context compacted',
            ...trouble,
          }}
        />
      </span>
    )
  }

  const { agent, call } = currentWork(exchange)
  return (
    <>
      <span className="min-w-0 grow truncate">
        {status === 'waiting' ? (
          <span className="text-ink">Waiting for you</span>
        ) : (
          <>
            {agent && <AgentName name={agent} />}
            {agent && ' · '}
            {call ? <CurrentCall call={call} /> : answer ? 'Writing' : 'Thinking'}
          </>
        )}
      </span>
      <span className="shrink-0 tabular-nums">
        <Dotted
          parts={{
            ...trouble,
            steps,
            time: status === 'working' && exchange.startedAt > 0 && <Elapsed since={exchange.startedAt} />,
          }}
        />
      </span>
    </>
  )
}
