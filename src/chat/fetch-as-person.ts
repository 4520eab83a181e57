import { BASE_PATH } from './base-path'
import type { EngineFetch } from './engine-client'

const UNREACHABLE = { code: 'unreachable', message: 'The server cannot be reached. Check your connection.' }

/** For a team server, where a cookie or a proxy says who is asking. The server refuses if that is no longer `person`. */
export function fetchAsPerson(person: string): EngineFetch {
  return (url, init) =>
    fetch(BASE_PATH + url, {
      ...init,
      redirect: 'manual',
      headers: { ...(init.headers as object), ...(person && { 'upshot-person': person }) },
    }).then(
      // A proxy answers an expired session with a redirect to its own sign-in page.
      (response) =>
        response.type === 'opaqueredirect'
          ? Response.json({ code: 'unauthorized', message: 'Sign in again.' }, { status: 401 })
          : response,
      () => Response.json(UNREACHABLE, { status: 503 }),
    )
}
