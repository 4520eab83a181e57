import { type ComponentType, lazy, type ReactElement, Suspense, useState } from 'react'
import { Boundary } from './boundary'
import { Notice } from './notice'

/** Loads a component when it is first shown. If loading fails, the rest of the page and any run continue. */
export function lazyPart<Props extends object>(
  name: string,
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const attempt = (): ComponentType<Props> => lazy(async () => ({ default: await load() }))
  let latest = attempt()

  return function LazyPart(props: Props): ReactElement {
    const [{ Part, tries }, setState] = useState({ Part: latest, tries: 0 })
    const fallback = ({ message }: Error): ReactElement => (
      <div className="max-w-md p-5">
        <Notice
          alert
          level="error"
          title={`${name} cannot be shown`}
          text={`${message} Check the connection to the page's server.`}
        >
          <button
            type="button"
            className="button"
            onClick={() => setState({ Part: (latest = attempt()), tries: tries + 1 })}
          >
            Try again
          </button>
        </Notice>
      </div>
    )
    return (
      <Boundary key={tries} fallback={fallback}>
        <Suspense>
          <Part {...props} />
        </Suspense>
      </Boundary>
    )
  }
}
