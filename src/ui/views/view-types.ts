import type { ComponentType } from 'react'
import type { CallStatus } from '../../transcript/view'

/** `preparing` while the arguments stream, `waiting` at an ask, `running`, and then how the call ended, such as `ok` or `error`. */
export type ViewStatus = CallStatus

/* oxlint-disable typescript/no-explicit-any -- only the application knows the shape of its tools' values */
/** What a view is given. The values come from a model or a server, so check them. */
export type ViewProps<Args = any, Output = any> = {
  name: string
  /** A call's arguments. The object is empty until they are complete, and for a data part or an activity. */
  args: Args
  /** A call's result, parsed if it is JSON, once there is one. For a data part or an activity, its value. */
  output: Output | undefined
  status: ViewStatus
}

/** A component. With `outsideFold`, a call is drawn above the answer, where it is visible while the activity is folded. */
export type View<Args = any, Output = any> =
  ComponentType<ViewProps<Args, Output>> | { render: ComponentType<ViewProps<Args, Output>>; outsideFold?: boolean }

/** Views by a tool's name, a data part's type such as `data-weather`, or an AG-UI activity's type. */
export type Views = Record<string, View>
