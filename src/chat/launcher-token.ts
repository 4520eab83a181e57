import { createStore } from 'zustand/vanilla'
import { fetchWithToken } from './fetch-with-token'

/** localStorage belongs to one origin, port included. A cookie would go to every port of the host. */
const KEY = 'upshot.token'

function readStored(): string | undefined {
  try {
    return localStorage.getItem(KEY) ?? undefined
  } catch {
    return undefined
  }
}

/** The launcher's token, as far as this browser knows it. It is absent once the launcher has refused it. */
export const tokenStore = createStore<{ token?: string }>(() => ({ token: readStored() }))

/** Stores a token only if the launcher accepts it, so that a wrong link cannot replace the right token. */
export async function signIn(token: string): Promise<boolean> {
  if (!/^[\w-]+$/.test(token) || !(await fetchWithToken(() => token)('/api/v1/host', {})).ok) return false
  try {
    localStorage.setItem(KEY, token)
  } catch {
    // Without storage, the token lasts until this page is reloaded.
  }
  tokenStore.setState({ token })
  return true
}

/** Takes the token out of the page's address, and follows sign-ins in other tabs. Returns whether the address had a token. */
export async function signInFromAddress(): Promise<boolean> {
  addEventListener(
    'storage',
    ({ key, newValue }) => key === KEY && newValue && tokenStore.setState({ token: newValue }),
  )
  const address = new URL(location.href)
  const token = address.searchParams.get('token')
  if (token === null) return false
  address.searchParams.delete('token')
  history.replaceState(null, '', address)
  return signIn(token).catch(() => false)
}
