import { createJSONStorage, persist, type StateStorage } from 'zustand/middleware'
import { createStore, type StoreApi } from 'zustand/vanilla'

/** Not a possible conversation id. */
export const NEW_DRAFT = '/'

export type Drafts = {
  /** Unsent text, by conversation. */
  texts: Record<string, string>
  /** The agent chosen, by conversation. */
  agents: Record<string, string>
  cwd: string
}

export type DraftStore = StoreApi<Drafts>

/** A full store must not stop the typing: the draft then lasts only until a reload. */
function tabStorage(): StateStorage {
  const storage = sessionStorage
  return {
    getItem: (key) => storage.getItem(key),
    removeItem: (key) => storage.removeItem(key),
    setItem(key, value) {
      try {
        storage.setItem(key, value)
      } catch {
        storage.removeItem(key)
      }
    },
  }
}

export function createDrafts(): DraftStore {
  return createStore<Drafts>()(
    persist(() => ({ texts: {}, agents: {}, cwd: '' }), {
      name: 'upshot.drafts',
      storage: createJSONStorage(tabStorage),
    }),
  )
}

export function draftOf({ texts }: Drafts, key: string): string {
  return Object.hasOwn(texts, key) ? (texts[key] ?? '') : ''
}

export function setDraft(store: DraftStore, key: string, text: string): void {
  store.setState(({ texts: { [key]: _, ...others } }) => ({ texts: text ? { ...others, [key]: text } : others }))
}
