import { createJSONStorage, persist, type StateStorage } from 'zustand/middleware'
import { createStore, type StoreApi } from 'zustand/vanilla'

/** Not a possible conversation id. */
export const NEW_DRAFT = '/'

export type Drafts = {
  /** Unsent text, by conversation. */
  texts: Record<string, string>
  /** The agent chosen, by conversation. */
  agents: Record<string, string>
  /** The settings chosen and not yet sent, by conversation. Those for a new one are kept, by backend. */
  settings: Record<string, Record<string, string> | undefined>
  cwd: string
  /** The last prompt not known to have arrived. Sent again it has the same key, so it runs at most once. */
  attempts: Record<string, { text: string; key: string } | undefined>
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
    persist(() => ({ texts: {}, agents: {}, settings: {}, attempts: {}, cwd: '' }), {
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

/** Call `settled` once the prompt has arrived, so that the same words can later be sent anew. */
export function keyFor(store: DraftStore, id: string, text: string): { key: string; settled: () => void } {
  const last = store.getState().attempts[id]
  const key = last?.text === text ? last.key : crypto.getRandomValues(new Uint32Array(4)).join('-')
  const set = (attempt?: Drafts['attempts'][string]): void =>
    store.setState(({ attempts }) => ({ attempts: { ...attempts, [id]: attempt } }))
  set({ text, key })
  return { key, settled: () => set() }
}
