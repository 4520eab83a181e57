import type { Fetch } from '../backends/backend'

/** Node's own `fetch` ends a body after five silent minutes, and a run is silent for as long as an approval waits. */
export function createPatientFetch(moreHeaders?: () => Record<string, string>): Fetch {
  let client: Promise<Fetch> | undefined
  async function load(): Promise<Fetch> {
    const { Agent, fetch } = await import('undici')
    const dispatcher = new Agent({ bodyTimeout: 0, headersTimeout: 0 })
    return (url, init) => fetch(url, { ...(init as object), dispatcher }) as unknown as Promise<Response>
  }
  return async (url, init) => {
    client ??= load()
    const headers = moreHeaders && { ...moreHeaders(), ...Object.fromEntries(new Headers(init.headers)) }
    return (await client)(url, headers ? { ...init, headers } : init)
  }
}
