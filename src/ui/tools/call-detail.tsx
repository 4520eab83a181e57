import { memo, type ReactElement, type ReactNode, useContext, useMemo } from 'react'
import type { Call } from '../../transcript/model'
import { Boundary } from '../boundary'
import { FolderContext } from '../project/folder-context'
import { type Arguments, parseArguments } from './arguments'
import { Output } from './output'
import { Pictures } from './pictures'
import { type ToolView, viewOf } from './tool-view'
import { TextOrTree } from './tree'

/** While arguments stream, they are parsed only up to this length, so that a delta costs no more as they grow. */
const PARSED_WHILE_STREAMING = 2000

type Props = { conversationId: string; call: Call; live: boolean }
type Fit = { view?: ToolView; args?: Arguments; node?: ReactNode; rest?: string }

function fit(name: string, kind: Call['kind'], text: string, folder?: string): Fit {
  const args = parseArguments(text, folder)
  const view = viewOf(name, kind)
  const input = args && view?.input(args, { kind })
  if (!input) return { args, rest: args && Object.keys(args).length === 0 ? undefined : text }
  const rest = Object.entries(args).filter(([key]) => !input.uses.includes(key))
  return { view, args, node: input.node, rest: rest.length > 0 ? JSON.stringify(Object.fromEntries(rest)) : undefined }
}

function resultOf({ call, live }: Pick<Props, 'call' | 'live'>, { view, args = {} }: Fit): ReactNode {
  const { result, output, children } = call
  if (view?.printed) return view.printed(call, live && !result)
  if (!result) return output && <Output label="Output" text={output} streaming={live} />
  // A child's last text is its call's result, and is already shown with the rest of its work.
  if (!/\S/.test(result.output) || (children.length > 0 && result.outcome === 'ok')) return null
  const fitted = result.outcome === 'ok' ? view?.output?.(result.output, args) : undefined
  return fitted === undefined ? <TextOrTree label="Output" text={result.output} /> : fitted
}

function Fitted({ conversationId, call, live }: Props): ReactElement {
  const { name, kind, args, result, startedAt, decision } = call
  const streams = live && (result ?? startedAt) === undefined && args.length > PARSED_WHILE_STREAMING
  const folder = useContext(FolderContext)
  const fitting = useMemo(() => (streams ? {} : fit(name, kind, args, folder)), [streams, name, kind, args, folder])
  return (
    <>
      {!fitting.view && <p className="px-3 py-1.5 font-mono text-xs wrap-anywhere">{name}</p>}
      {fitting.node}
      {streams && <Output label="Arguments" text={args} streaming />}
      {fitting.rest && <TextOrTree label="Arguments" text={fitting.rest} />}
      {resultOf({ call, live }, fitting)}
      {decision?.name && (
        <p className="px-3 py-1.5 text-xs text-soft wrap-anywhere">
          {decision.isApproved ? 'Allowed' : 'Denied'} by the {decision.by}{' '}
          <code className="text-ink">{decision.name}</code>
        </p>
      )}
      {result?.images && <Pictures conversationId={conversationId} images={result.images} />}
    </>
  )
}

export const CallDetail = memo(function CallDetail({ conversationId, call, live }: Props) {
  const plain = (): ReactElement => (
    <Output label={call.name} text={`${call.args}\n\n${call.result?.output ?? call.output}`} />
  )
  return (
    <div dir="ltr" className="panel ms-[23px] mt-0.5 mb-2 divide-y divide-line empty:hidden">
      <Boundary fallback={plain}>
        <Fitted conversationId={conversationId} call={call} live={live} />
      </Boundary>
    </div>
  )
})
