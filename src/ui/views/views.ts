import { type ComponentType, createContext, useContext } from 'react'
import type { ViewProps, Views } from './view-types'

export type FoundView = { render: ComponentType<ViewProps>; outsideFold?: boolean }

export const NO_VIEWS: Views = {}
export const ViewsContext = createContext(NO_VIEWS)

/** The model chooses the name, so a name like `constructor` must not find anything. */
export function findView(views: Views, name: string): FoundView | undefined {
  const view = Object.hasOwn(views, name) ? views[name] : undefined
  if (!view) return undefined
  // The objects that `memo` and `forwardRef` make are components too.
  return typeof view === 'function' || '$$typeof' in view ? { render: view as FoundView['render'] } : view
}

export function useView(name: string): FoundView | undefined {
  return findView(useContext(ViewsContext), name)
}
