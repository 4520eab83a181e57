import { BackendError, type Fetch } from '../backends/backend'

const PROBE_MS = 3000

/** A browser hides why a request failed. A request that asks to read nothing shows whether the server is there. */
async function answers(url: string): Promise<boolean> {
  try {
    await fetch(url, { mode: 'no-cors', credentials: 'omit', signal: AbortSignal.timeout(PROBE_MS) })
    return true
  } catch {
    return false
  }
}

/** For the backend at `base`. It says why the browser blocked a request, and what works instead. */
export function createBrowserFetch(base: string): Fetch {
  const launcher = `The launcher has no such limit: run "upshot ${base}", or "npm start -- ${base}" in a clone.`
  return async (url, init) => {
    try {
      return await fetch(url, init)
    } catch (error) {
      const { origin, protocol } = new URL(base)
      if (init.signal?.aborted || origin === location.origin) throw error
      if (await answers(base)) {
        throw new BackendError(
          'blocked',
          `${base} is running, but does not allow pages from ${location.origin} to read its answers (CORS). ${launcher}`,
        )
      }
      const mixed =
        location.protocol === 'https:' && protocol === 'http:' ? ', as it does plain HTTP from an HTTPS page' : ''
      throw new BackendError(
        'unreachable',
        `Cannot reach ${base}. Either it is not running, or the browser blocks the request${mixed}. ${launcher}`,
      )
    }
  }
}
