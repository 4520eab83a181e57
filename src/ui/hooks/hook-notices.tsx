import type { ReactElement, ReactNode } from 'react'
import type { HookReport } from '../../transcript/events'
import { Notice } from '../notice'
import { Output } from '../tools/output'

const UNSENT = {
  limit: 'The hook has reached its limit of blocks, so its reason was not sent to the agent.',
  overtaken: 'The conversation had moved on, so its reason was not sent to the agent.',
  stopped: 'You had stopped this, so its reason was not sent to the agent.',
}

function HookNotice({
  report: { event, name, status, text = '', stderr, unsent, folder },
  isLast,
}: {
  report: HookReport
  isLast: boolean
}): ReactElement {
  const output = (label: string, body: string | undefined): ReactNode =>
    body && (
      <div className="panel w-full">
        <Output label={label} text={body} />
      </div>
    )
  const place = folder ? ` It ran in ${folder}.` : ''
  if (status === 'blocked') {
    return (
      <Notice
        level="warning"
        title={`Blocked by ${name}`}
        text={(unsent ? UNSENT[unsent] : 'The hook did not accept this answer.') + place}
      >
        {(unsent || isLast) && output('Its reason', text)}
      </Notice>
    )
  }
  return (
    <Notice
      level={status === 'failed' ? 'error' : 'info'}
      title={`The ${event} hook ${name} ${status === 'failed' ? 'failed' : 'did not finish'}`}
      text={text + place}
    >
      {output('Its error output', stderr)}
    </Notice>
  )
}

/** A hook that fails the same way at each ask or child is reported once. */
export function HookNotices({ hooks, isLast }: { hooks: readonly HookReport[]; isLast: boolean }): ReactNode {
  const notable = hooks.filter(({ status }) => status !== 'running' && status !== 'passed')
  const distinct = new Map(notable.map((report) => [[report.event, report.name, report.text].join('\n'), report]))
  return [...distinct.values()].map((report) => <HookNotice key={report.id} report={report} isLast={isLast} />)
}
