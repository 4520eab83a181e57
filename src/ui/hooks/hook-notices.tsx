import type { ReactElement, ReactNode } from 'react'
import type { HookReport } from '../../transcript/events'
import { withoutEscapes } from '../../transcript/terminal-escapes'
import { Notice } from '../notice'
import { Output } from '../tools/output'

const UNSENT = {
  limit: 'The hook has reached its limit of blocks, so its reason was not sent to the agent.',
  overtaken: 'The conversation had moved on, so its reason was not sent to the agent.',
  stopped: 'You had stopped this, so its reason was not sent to the agent.',
  failed: 'The run did not end normally, or another hook stopped it, so its reason was not sent to the agent.',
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
  if (status === 'stopped')
    return (
      <Notice level="warning" title={`Stopped by ${name}`} text={withoutEscapes(text) || 'The hook gave no reason.'} />
    )
  if (status === 'blocked' && (event === 'PreToolUse' || event === 'PermissionRequest'))
    return <Notice level="warning" title={`${name} denied a call`} text={withoutEscapes(text)} />
  if (status === 'blocked') {
    return (
      <Notice
        level="warning"
        title={`Blocked by ${name}`}
        text={
          (unsent
            ? UNSENT[unsent]
            : `The hook did not accept ${event === 'Stop' ? 'this answer' : 'the result of a call'}.`) + place
        }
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
  const distinct = (reports: HookReport[], textOf: (report: HookReport) => string | undefined): HookReport[] => [
    ...new Map(reports.map((report) => [[report.event, report.name, textOf(report)].join('\n'), report])).values(),
  ]
  // A blocked prompt is the exchange's ending, which has a notice of its own.
  const isTold = ({ event, status }: HookReport): boolean =>
    event === 'UserPromptSubmit' && (status === 'blocked' || status === 'stopped')
  const notable = hooks.filter((it) => it.status !== 'running' && it.status !== 'passed' && !isTold(it))
  return (
    <>
      {distinct(notable, ({ text }) => text).map((report) => (
        <HookNotice key={report.id} report={report} isLast={isLast} />
      ))}
      {distinct(
        hooks.filter(({ message }) => message),
        ({ message }) => message,
      ).map(({ id, name, message = '' }) => (
        <Notice key={id} level="info" title={name} text={withoutEscapes(message)} />
      ))}
    </>
  )
}
