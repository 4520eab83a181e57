const decoded = new Map<string, string>()

/**
 * The build puts this in place of the `entities` package, whose table is a seventh of the first load and is one that
 * the browser already has. markdown-it passes one whole `&name;`, of letters and digits alone.
 */
export function decodeHTMLStrict(entity: string): string {
  const known = decoded.get(entity)
  if (known !== undefined) return known
  const box = document.createElement('textarea')
  box.innerHTML = entity
  // HTML also decodes a name's beginning, as in `&notit;`, which CommonMark does not.
  if (box.value.length > 1 && box.value.endsWith(';')) return entity
  decoded.set(entity, box.value)
  return box.value
}

/** beautiful-mermaid passes a diagram's whole source. */
export function decodeXML(text: string): string {
  return text.replace(/&#?\w+;/g, decodeHTMLStrict)
}
