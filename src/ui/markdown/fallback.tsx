import { Component, type ReactNode } from 'react'

interface Props {
  text: () => string
  children: ReactNode
}

interface State {
  failed: boolean
  tried: ReactNode
}

/** Shows plain text in place of children that throw, and tries again when they change. */
export class Fallback extends Component<Props, State> {
  override state: State = { failed: false, tried: null }

  static getDerivedStateFromError(): Partial<State> {
    return { failed: true }
  }

  static getDerivedStateFromProps({ children }: Props, { tried }: State): State | null {
    return children === tried ? null : { failed: false, tried: children }
  }

  override render(): ReactNode {
    if (!this.state.failed) return this.props.children
    return (
      <p className="md-plain" dir="auto">
        {this.props.text()}
      </p>
    )
  }
}
