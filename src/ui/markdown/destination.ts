export function linkTarget(href: string): URL | undefined {
  return parse(href, undefined, ['http:', 'https:', 'mailto:'])
}

export function imageSource(src: string): URL | undefined {
  return src ? parse(src, document.baseURI, ['http:', 'https:']) : undefined
}

/** Where a link really leads, unless its label begins by saying so. Hosts stay in Punycode, which exposes look-alikes. */
export function undisclosedHost(url: URL, label: string): string | undefined {
  const place = url.protocol === 'mailto:' ? url.pathname : url.host
  const claimed = /^(?:https?:\/\/|mailto:)?([^/?#]*)/i.exec(label.trim())?.[1] ?? ''
  return bare(claimed) === bare(place) ? undefined : place
}

function bare(place: string): string {
  return place.toLowerCase().replace(/^www\./, '')
}

function parse(address: string, base: string | undefined, protocols: string[]): URL | undefined {
  if (!URL.canParse(address, base)) return undefined
  const url = new URL(address, base)
  return protocols.includes(url.protocol) ? url : undefined
}
