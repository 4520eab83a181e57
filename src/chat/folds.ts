import { createStore, type StoreApi } from 'zustand/vanilla'

/** The folds that the reader has opened or closed. This store is separate so that a delta does not notify its subscribers. */
export type FoldStore = StoreApi<Record<string, boolean>>

export function createFolds(): FoldStore {
  return createStore(() => ({}))
}
