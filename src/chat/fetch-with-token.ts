import type { EngineFetch } from './engine-client'

/** Whether the server knows the token. Rejects if it is no Upshot. A page on plain HTTP beyond loopback cannot check. */
async function knows(token: string, signal?: AbortSignal | null): Promise<boolean> {
  if (!crypto.subtle) return true
  const nonce = crypto.randomUUID()
  const { proof } = (await (await fetch(`/api/proof?${nonce}`, { signal })).json()) as { proof: string }
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(`${nonce} ${token}`))
  return proof.toString() === btoa(String.fromCharCode(...new Uint8Array(digest)))
}

/** Another program may have taken the launcher's port, so the token goes only to a server that already has it. */
export function fetchWithToken(current: () => string | undefined): EngineFetch {
  return async (url, init) => {
    const token = current()
    if (!token || !(await knows(token, init.signal)))
      return Response.json({ code: 'unauthorized', message: 'Upshot needs its token.' }, { status: 401 })
    return fetch(url, { ...init, headers: { ...(init.headers as object), authorization: `Bearer ${token}` } })
  }
}
