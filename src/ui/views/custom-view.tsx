import {
  type ComponentType,
  type FunctionComponent,
  memo,
  type ReactElement,
  type ReactNode,
  Suspense,
  useMemo,
} from 'react'
import { parseJson } from '../../transcript/limits'
import type { Call } from '../../transcript/model'
import { Boundary } from '../boundary'
import { parseArguments } from '../tools/arguments'
import { CallDetail } from '../tools/lazy-detail'
import type { ViewProps, ViewStatus } from './view-types'

type Render = ComponentType<ViewProps>

/** A view that is written inline is a new function on each render. Calling it, and not mounting it, keeps its state. */
function Draw({ render: View, ...props }: ViewProps & { render: Render }): ReactNode {
  const isPlainFunction =
    typeof View === 'function' && !(View.prototype as { isReactComponent?: unknown } | undefined)?.isReactComponent
  return isPlainFunction ? ((View as FunctionComponent<ViewProps>)(props) as ReactNode) : <View {...props} />
}

/** Draws an application's view. If the view throws, `fallback` is shown until the view's values change. */
export function CustomView({ fallback, ...props }: ViewProps & { render: Render; fallback: ReactNode }): ReactElement {
  const { args, output, status } = props
  const values = useMemo(() => ({ args, output, status }), [args, output, status])
  return (
    <Boundary fallback={() => fallback} retryOn={values}>
      <div data-part="view" className="upshot-view text-sm text-ink">
        <Suspense>
          <Draw {...props} />
        </Suspense>
      </div>
    </Boundary>
  )
}

function valueOf(text: string | undefined): unknown {
  try {
    return text && parseJson(text)
  } catch {
    return text
  }
}

type CallViewProps = { render: Render; call: Call; status: ViewStatus; conversationId: string; live: boolean }

export const CallView = memo(function CallView({ render, call, status, conversationId, live }: CallViewProps) {
  // Arguments that are still streaming are not valid JSON, and parsing them on each delta would be quadratic.
  const text = status === 'preparing' && !call.args.endsWith('}') ? '' : call.args
  const args = useMemo(() => parseArguments(text) ?? {}, [text])
  const result = call.result?.output
  const output = useMemo(() => valueOf(result), [result])
  return (
    <CustomView
      render={render}
      name={call.name}
      args={args}
      output={output}
      status={status}
      fallback={<CallDetail conversationId={conversationId} call={call} live={live} />}
    />
  )
})
