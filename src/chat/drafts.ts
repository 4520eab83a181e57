import { createStore, type StoreApi } from 'zustand/vanilla'
import type { Attachment } from '../transcript/events'

/** The draft key of a new conversation. No conversation can have this id. */
export const NEW_DRAFT = '/'

export type DraftFile = Required<Attachment>

/** A comment on a line of a diff. `line` counts in the old file if `isOld`, and `code` is that line's text. */
export type LineComment = { path: string; line: number; isOld: boolean; code: string; text: string }

export type Drafts = {
  /** Unsent review comments, by conversation. */
  comments: Record<string, readonly LineComment[] | undefined>
  /** Unsent attachments, by conversation. */
  files: Record<string, readonly DraftFile[] | undefined>
  /** Unsent text, by conversation or by `keptKey`. */
  texts: Record<string, string>
  /** The agent chosen, by conversation. */
  agents: Record<string, string>
  /** The unsent settings, by conversation. The settings for new conversations are kept by backend. */
  settings: Record<string, Record<string, string> | undefined>
  cwd: string
  /** Where this tab's new conversations go. Another tab's choice does not change it. */
  backend?: string
  /** Names this tab in the store of unsent attachments. */
  tab?: string
  /** The last prompt that may not have arrived. A retry reuses its idempotency key, so it runs at most once. */
  attempts: Record<string, { checksum: string; key: string } | undefined>
}

/** `removeStored` also removes the texts that other tabs have stored since this one loaded. */
export type DraftStore = StoreApi<Drafts> & {
  removeStored?: (ids: ReadonlySet<string>) => void
  filesLoaded?: Promise<void>
}

/** Full or blocked storage must not stop the typing. The draft then lasts only until a reload. */
export function ignoreStorageErrors<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** A conversation's draft outlasts the tab. A new conversation's draft is per tab, since each tab may be starting one. */
const storageFor = (key: string): Storage => (key === NEW_DRAFT ? sessionStorage : localStorage)

function storedTexts(prefix: string): Drafts['texts'] {
  const pairs = [localStorage, sessionStorage].flatMap((storage) =>
    Object.keys(storage).flatMap((name) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), storage.getItem(name) ?? '']] : [],
    ),
  )
  return Object.fromEntries(pairs) as Drafts['texts']
}

const conversationOf = (key: string): string => key.replace(/#.*/s, '')

const EMPTY: Drafts = { texts: {}, comments: {}, files: {}, agents: {}, settings: {}, attempts: {}, cwd: '' }

/** Drafts that are kept in memory only. */
export function createMemoryDrafts(): DraftStore {
  return createStore(() => EMPTY)
}

function storeText(prefix: string, key: string, text: string): void {
  // Remove the old text first, so that it is not left behind when the new text exceeds the quota.
  storageFor(key).removeItem(prefix + key)
  if (text) storageFor(key).setItem(prefix + key, text)
}

/** `scope` keeps apart the drafts of people who use one browser. */
export function createDrafts(scope = 'upshot'): DraftStore {
  const [tabKey, prefix] = [`${scope}.drafts`, `${scope}.draft:`]
  const store = createStore<Drafts>(() => ({
    ...EMPTY,
    ...ignoreStorageErrors(() => JSON.parse(sessionStorage.getItem(tabKey) ?? '{}') as object),
    texts: ignoreStorageErrors(() => storedTexts(prefix)) ?? {},
  }))
  store.subscribe(({ texts, files: _, ...choices }, before) => {
    const isTyping = texts !== before.texts && choices.attempts === before.attempts
    if (!isTyping) ignoreStorageErrors(() => sessionStorage.setItem(tabKey, JSON.stringify(choices)))
    for (const key of Object.keys({ ...before.texts, ...texts }))
      if (texts[key] !== before.texts[key]) ignoreStorageErrors(() => storeText(prefix, key, texts[key] ?? ''))
  })
  const removeStored = (ids: ReadonlySet<string>): void =>
    ignoreStorageErrors(() => {
      for (const key of Object.keys(storedTexts(prefix))) if (ids.has(conversationOf(key))) storeText(prefix, key, '')
    })
  return Object.assign(store, { removeStored })
}

/** Removes all that this tab and the browser's storage hold for these conversations. */
export function forgetDrafts(store: DraftStore, ids: ReadonlySet<string>): void {
  const without = <Value>(all: Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(Object.entries(all).filter(([key]) => !ids.has(conversationOf(key))))
  const { texts, comments, files, agents, settings, attempts } = store.getState()
  store.setState({
    texts: without(texts),
    comments: without(comments),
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

/** This avoids crypto.randomUUID, which a page served over plain HTTP does not have. */
export const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-')

/** A browser keeps a closed tab's storage, where nothing can erase it. So an attempt stores a checksum, not the text. */
function checksumOf(text: string): string {
  let sum = 0
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 16_777_619)
  return `${text.length}:${sum}`
}

/** Gives a prompt's idempotency key. Call `settled` once the prompt has arrived, so that the same text gets a new key later. */
export function idempotencyKeyFor(store: DraftStore, id: string, text: string): { key: string; settled: () => void } {
  const last = store.getState().attempts[id]
  const checksum = checksumOf(text)
  const key = last?.checksum === checksum ? last.key : randomKey()
  const set = (attempt?: Drafts['attempts'][string]): void =>
    store.setState(({ attempts }) => ({ attempts: { ...attempts, [id]: attempt } }))
  set({ checksum, key })
  return { key, settled: () => set() }
}
