import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import * as v from 'valibot'
import { parseAddress } from '../backends/address'
import { PROTOCOL_IDS } from '../backends/protocols'
import type { Remote } from '../engine/connections/remembered'

const NO_ADDRESS = '"backend" must be an address in quotes'
const SHAPE = 'it must be an object with the keys "backend" and "protocol"'
const Settings = v.strictObject(
  {
    backend: v.optional(v.pipe(v.string(NO_ADDRESS), v.trim(), v.nonEmpty(NO_ADDRESS))),
    protocol: v.optional(v.picklist(PROTOCOL_IDS, `"protocol" must be one of ${PROTOCOL_IDS.join(', ')}`)),
  },
  ({ received }) => `${SHAPE}, but has ${received}`,
)

/** The backend that `upshot.json` names. A host without that file names none, and a file that cannot be read is an error. */
export async function hostedBackend(page: string): Promise<Remote | undefined> {
  try {
    const response = await fetch(new URL('upshot.json', page))
    // Some hosts answer for a missing file with the page itself, or with 403.
    if ([403, 404].includes(response.status) || response.headers.get('content-type')?.includes('html')) return undefined
    if (!response.ok) throw new Error(`the server answered ${response.status}`)
    const bytes = new Uint8Array(await response.arrayBuffer())
    const settings: unknown = JSON.parse(new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes))
    // Valibot takes a list for an object.
    if (Array.isArray(settings)) throw new Error(`${SHAPE}, but is a list`)
    const { backend, protocol } = v.parse(Settings, settings)
    return backend ? { url: parseAddress(new URL(backend, page).href), protocol } : undefined
  } catch (error) {
    throw new Error(`upshot.json cannot be read: ${(error as Error).message}. Correct the file, and reload.`)
  }
}
