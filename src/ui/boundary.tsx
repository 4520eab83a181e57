import { Component, type ReactNode } from 'react'

/** The boundary renders its children again whenever `retryOn` changes. */
type Props = { fallback: (error: Error) => ReactNode; retryOn?: unknown; children: ReactNode }
type State = { error?: Error; tried?: unknown }

/** An error boundary. It keeps a rendering error in its children from unmounting the rest of the page. */
export class Boundary extends Component<Props, State> {
  override state: State = {}

  static getDerivedStateFromError(error: unknown): State {
    return { error: error instanceof Error ? error : new Error(String(error)) }
  }

  static getDerivedStateFromProps({ retryOn }: Props, { tried }: State): State | null {
    return retryOn === tried ? null : { error: undefined, tried: retryOn }
  }

  override render(): ReactNode {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children
  }
}
