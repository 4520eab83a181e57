import { lazy, type ReactElement, Suspense, useContext, useMemo } from 'react'
import type { Call } from '../../transcript/model'
import type { CallStatus } from '../../transcript/view'
import { AgentName } from '../agent-name'
import { Boundary } from '../boundary'
import { firstWords } from '../format'
import { FolderContext } from '../project/folder-context'
import { parseArguments } from './arguments'
import { describeTool } from './describe-tool'

const LineCounts = lazy(async () => ({ default: (await import('./line-counts')).LineCounts }))

/** Arguments are parsed on each delta only while they are this short, so a long one costs no more as it grows. */
const PARSED_WHILE_STREAMING = 2000

const TENSES: Record<CallStatus, 0 | 1 | 2> = {
  waiting: 0,
  rejected: 0,
  interrupted: 0,
  not_run: 0,
  unreported: 2,
  preparing: 1,
  running: 1,
  ok: 2,
  error: 2,
}

export function CallTitle({ call, status }: { call: Call; status: CallStatus }): ReactElement {
  const text = status === 'preparing' && call.args.length > PARSED_WHILE_STREAMING ? '' : call.args
  const folder = useContext(FolderContext)
  const { verbs, agent, code, prose, edits } = useMemo(() => {
    const args = parseArguments(text, folder)
    return { ...describeTool(call.name, args, call.kind), edits: args?.edits }
  }, [call.name, call.kind, text, folder])

  return (
    <>
      {verbs[TENSES[status]]}
      {agent && (
        <>
          {' '}
          <AgentName name={agent} />
        </>
      )}
      {code && (
        <>
          {' '}
          <code className="text-code text-ink">{firstWords(code)}</code>
        </>
      )}
      {prose && `: ${firstWords(prose).replaceAll('**', '')}`}
      {edits !== undefined && (
        <Boundary fallback={() => null}>
          <Suspense>
            <LineCounts edits={edits} />
          </Suspense>
        </Boundary>
      )}
    </>
  )
}
