import { once } from 'node:events'

export async function printedAddress(launcher) {
  const [printed] = await Promise.race([once(launcher.stdout, 'data'), once(launcher.stdout, 'end')])
  if (!printed) throw new Error(`The launcher ended before it printed its address: ${launcher.spawnargs.join(' ')}`)
  return String(printed).trim()
}

/** Waits for the address that a launcher prints. `at` gives the address of a page, and `call` fetches a route. */
export async function reach(launcher) {
  const { origin, searchParams } = new URL(await printedAddress(launcher))
  const token = searchParams.get('token')
  const headers = { authorization: `Bearer ${token}` }
  return {
    origin,
    headers,
    at: (path) => `${origin}${path}?token=${token}`,
    call: (path, init) => fetch(`${origin}/api/v1${path}`, { ...init, headers }),
  }
}
