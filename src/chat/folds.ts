import { createStore, type StoreApi } from 'zustand/vanilla'

/** What the reader has opened or closed. It is a store of its own so that a delta wakes no row that listens to it. */
export type FoldStore = StoreApi<Record<string, boolean>>

export function createFolds(): FoldStore {
  return createStore(() => ({}))
}
