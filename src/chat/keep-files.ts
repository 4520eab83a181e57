import { changeFiles, type DraftStore, ignoreStorageErrors, NEW_DRAFT, randomKey } from './drafts'

export const filesDatabase = (scope: string): string => `${scope}.draft-files`

/** Keeps unsent attachments across reloads. Until they are stored, the page asks before it is closed. */
export function keepFiles(store: DraftStore, scope: string): DraftStore {
  const name = filesDatabase(scope)
  const unstored = new Map<string, unknown>()
  addEventListener('beforeunload', (event) => unstored.size > 0 && event.preventDefault())

  async function save(key: string): Promise<void> {
    const { files: all, tab = randomKey() } = store.getState()
    const files = all[key] ?? []
    if (files.length > 0) unstored.set(key, files)
    else unstored.delete(key)
    store.setState({ tab })
    // This mark spares the database and its code to those who have never attached a file.
    localStorage.setItem(name, 'used')
    await (await import('./stored-files')).storeFiles(name, { key, files, tab: key === NEW_DRAFT ? tab : undefined })
    if (unstored.get(key) === files) unstored.delete(key)
  }

  async function load(): Promise<void> {
    for (const { key, files } of await (await import('./stored-files')).loadFiles(name, store.getState().tab))
      changeFiles(store, key, (own) => (own.length > 0 ? own : files))
  }

  store.subscribe(({ files }, before) => {
    if (files === before.files) return
    for (const key of Object.keys({ ...before.files, ...files }))
      if (files[key] !== before.files[key] && (files[key]?.length || before.files[key]?.length))
        save(key).catch(() => {})
  })
  if (ignoreStorageErrors(() => localStorage.getItem(name))) store.filesLoaded = load().catch(() => {})
  return store
}
