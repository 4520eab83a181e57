import { createStore, type StoreApi } from 'zustand/vanilla'
import type { Attachment } from '../transcript/events'

/** Not a possible conversation id. */
export const NEW_DRAFT = '/'

export type DraftFile = Required<Attachment>

export type Drafts = {
  /** Unsent attachments, by conversation. They are too large to store, so leaving the page asks first. */
  files: Record<string, readonly DraftFile[] | undefined>
  /** Unsent text, by conversation. */
  texts: Record<string, string>
  /** The agent chosen, by conversation. */
  agents: Record<string, string>
  /** The settings chosen and not yet sent, by conversation. Those for a new one are kept, by backend. */
  settings: Record<string, Record<string, string> | undefined>
  cwd: string
  /** Where this tab's new conversations go. Another tab's choice does not change it. */
  backend?: string
  /** The last prompt not known to have arrived. Sent again it has the same key, so it runs at most once. */
  attempts: Record<string, { checksum: string; key: string } | undefined>
}

/** `removeStored` also removes the texts that other tabs have stored since this one loaded. */
export type DraftStore = StoreApi<Drafts> & { removeStored?: (ids: ReadonlySet<string>) => void }

const TAB_KEY = 'upshot.drafts'
const TEXT_KEY = 'upshot.draft:'

/** A full or forbidden store must not stop the typing: the draft then lasts only until a reload. */
function tolerantly<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** A conversation's text outlasts its tab. That for a new one stays with the tab, since each tab may be starting its own. */
const storageFor = (key: string): Storage => (key === NEW_DRAFT ? sessionStorage : localStorage)

function storedTexts(): Drafts['texts'] {
  const pairs = [localStorage, sessionStorage].flatMap((storage) =>
    Object.keys(storage).flatMap((name) =>
      name.startsWith(TEXT_KEY) ? [[name.slice(TEXT_KEY.length), storage.getItem(name) ?? '']] : [],
    ),
  )
  return Object.fromEntries(pairs) as Drafts['texts']
}

const EMPTY: Drafts = { texts: {}, files: {}, agents: {}, settings: {}, attempts: {}, cwd: '' }

/** They last as long as the page. */
export function createPassingDrafts(): DraftStore {
  return createStore(() => EMPTY)
}

function storeText(key: string, text: string): void {
  // First, so that a text which no longer fits leaves no older one behind.
  storageFor(key).removeItem(TEXT_KEY + key)
  if (text) storageFor(key).setItem(TEXT_KEY + key, text)
}

export function createDrafts(): DraftStore {
  const store = createStore<Drafts>(() => ({
    ...EMPTY,
    ...tolerantly(() => JSON.parse(sessionStorage.getItem(TAB_KEY) ?? '{}') as object),
    texts: tolerantly(storedTexts) ?? {},
  }))
  store.subscribe(({ texts, files: _, ...choices }, before) => {
    const isTyping = texts !== before.texts && choices.attempts === before.attempts
    if (!isTyping) tolerantly(() => sessionStorage.setItem(TAB_KEY, JSON.stringify(choices)))
    for (const key of Object.keys({ ...before.texts, ...texts }))
      if (texts[key] !== before.texts[key]) tolerantly(() => storeText(key, texts[key] ?? ''))
  })
  const removeStored = (ids: ReadonlySet<string>): void =>
    tolerantly(() => {
      for (const id of Object.keys(storedTexts())) if (ids.has(id)) storeText(id, '')
    })
  return Object.assign(store, { removeStored })
}

/** Removes all that this tab and the browser's storage hold for these conversations. */
export function forgetDrafts(store: DraftStore, ids: ReadonlySet<string>): void {
  const without = <Value>(all: Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(Object.entries(all).filter(([id]) => !ids.has(id)))
  const { texts, files, agents, settings, attempts } = store.getState()
  store.setState({
    texts: without(texts),
    files: without(files),
    agents: without(agents),
    settings: without(settings),
    attempts: without(attempts),
  })
  store.removeStored?.(ids)
}

export function draftOf({ texts }: Drafts, key: string): string {
  return Object.hasOwn(texts, key) ? (texts[key] ?? '') : ''
}

export function setDraft(store: DraftStore, key: string, text: string): void {
  store.setState(({ texts: { [key]: _, ...others } }) => ({ texts: text ? { ...others, [key]: text } : others }))
}

export function changeFiles(
  store: DraftStore,
  key: string,
  change: (files: readonly DraftFile[]) => readonly DraftFile[],
): void {
  store.setState(({ files }) => ({ files: { ...files, [key]: change(files[key] ?? []) } }))
}

/** Puts a message back to be edited, before whatever has been typed since. */
export function restoreDraft(store: DraftStore, key: string, text: string, files: readonly DraftFile[] = []): void {
  const typed = draftOf(store.getState(), key)
  if (!typed.includes(text)) setDraft(store, key, typed ? `${text}\n\n${typed}` : text)
  changeFiles(store, key, (own) => [...files.filter(({ id }) => !own.some((it) => it.id === id)), ...own])
}

/** Not crypto.randomUUID, which a page served over plain HTTP does not have. */
export const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-')

/** A browser keeps the storage of a closed tab, where nothing can erase it. So an attempt stores no words. */
function checksumOf(text: string): string {
  let sum = 0
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 16_777_619)
  return `${text.length}:${sum}`
}

/** Call `settled` once the prompt has arrived, so that the same words can later be sent anew. */
export function keyFor(store: DraftStore, id: string, text: string): { key: string; settled: () => void } {
  const last = store.getState().attempts[id]
  const checksum = checksumOf(text)
  const key = last?.checksum === checksum ? last.key : randomKey()
  const set = (attempt?: Drafts['attempts'][string]): void =>
    store.setState(({ attempts }) => ({ attempts: { ...attempts, [id]: attempt } }))
  set({ checksum, key })
  return { key, settled: () => set() }
}
