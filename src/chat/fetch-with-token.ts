import { BASE_PATH } from './base-path'
import type { EngineFetch } from './engine-client'

/** The launcher picks a new id at each start. A key derived from that id is valid only until the launcher exits. */
async function launchKey(token: string): Promise<string> {
  // A page on plain HTTP beyond loopback has no way to make a digest.
  if (!crypto.subtle) return token
  const { id } = (await (await fetch(`${BASE_PATH}/api/launch`)).json()) as { id: string }
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(`${id} ${token}`))
  return btoa(String.fromCharCode(...new Uint8Array(digest)))
}

/** Another program may take the port once the launcher has stopped, so the page never sends the token itself. */
export function fetchWithToken(current: () => string | undefined): EngineFetch {
  let known: { token: string; key: Promise<string> } | undefined
  async function send(url: string, init: RequestInit): Promise<Response> {
    const token = current() ?? ''
    if (known?.token !== token) known = { token, key: launchKey(token) }
    const used = known
    const forget = (): void => {
      if (known === used) known = undefined
    }
    used.key.catch(forget)
    const headers = { ...(init.headers as object), authorization: `Bearer ${await used.key}` }
    const response = await fetch(BASE_PATH + url, { ...init, headers })
    if (response.status === 401) forget()
    return response
  }
  return async (url, init) => {
    const response = await send(url, init)
    // The launcher may have restarted. A refused request has had no effect, so it is safe to retry.
    return response.status === 401 ? send(url, init) : response
  }
}
