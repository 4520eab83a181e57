import { BackendError } from '../backend'
import { recordOf, recordsIn, stringIn } from '../fields'

type Card = Record<string, unknown>

/** How to talk to an agent. `isLegacy` is version 0.3 or earlier. */
export type Endpoint = { url: string; isLegacy: boolean; streams: boolean; tenant?: string }

const CARD_PATH = /\/\.well-known\/agent(-card)?\.json$/

/** Version 1.0 lists its interfaces. Version 0.3 has one at the top of the card, and may list others. */
function interfacesOf(card: Card): Card[] {
  const legacy = [{ url: card.url, transport: card.preferredTransport }, ...recordsIn(card.additionalInterfaces)].map(
    ({ url, transport }) => ({
      url,
      protocolBinding: transport ?? 'JSONRPC',
      protocolVersion: card.protocolVersion ?? '0.3',
    }),
  )
  return [...recordsIn(card.supportedInterfaces), ...legacy].filter(({ url }) => typeof url === 'string')
}

const pathOf = (url: unknown, base: string): string =>
  URL.canParse(stringIn(url), base) ? new URL(stringIn(url), base).pathname : '/'

/** The address may be the card's, the agent's base, or an endpoint that the card at the server's root names. */
export async function findCard(url: string, readJson: (url: string) => Promise<unknown>): Promise<Card | undefined> {
  const { origin, pathname } = new URL(url)
  const below = (base: string): string[] => ['agent-card', 'agent'].map((name) => `${base}/.well-known/${name}.json`)
  const own = CARD_PATH.test(url) ? [url] : below(url)
  for (const address of new Set([...own, ...below(origin)])) {
    const card = recordOf(await readJson(address))
    const paths = interfacesOf(card).map((it) => pathOf(it.url, url).replace(/(.)\/$/, '$1'))
    if (typeof card.name === 'string' && paths.length > 0 && (own.includes(address) || paths.includes(pathname)))
      return card
  }
  return undefined
}

/** Only the path is taken from the card. Its host is often one that cannot be reached, and must not be sent the token. */
export function endpointOf(card: Card, url: string): Endpoint {
  const all = interfacesOf(card)
  const usable = all.filter(({ protocolBinding }) => /^json-?rpc$/i.test(stringIn(protocolBinding, 'JSONRPC')))
  const isLegacy = ({ protocolVersion }: Card): boolean => stringIn(protocolVersion).startsWith('0.')
  const chosen = usable.find((it) => !isLegacy(it)) ?? usable[0]
  if (!chosen) {
    const offered = [...new Set(all.map(({ protocolBinding }) => stringIn(protocolBinding)))].join(' and ')
    throw new BackendError(
      'unspoken_protocol',
      `${url} offers A2A only over ${offered}, and Upshot speaks it over JSON-RPC. Add that binding to the server.`,
    )
  }
  return {
    url: new URL(url).origin + pathOf(chosen.url, url),
    isLegacy: isLegacy(chosen),
    streams: recordOf(card.capabilities).streaming === true,
    tenant: stringIn(chosen.tenant) || undefined,
  }
}
