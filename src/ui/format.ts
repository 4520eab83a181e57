export function formatDuration(ms: number): string {
  if (ms < 950) return `${Math.max(0.1, ms / 1000).toFixed(1)} s`
  const seconds = Math.round(ms / 1000)
  if (seconds < 60) return `${seconds} s`
  const minutes = Math.floor(seconds / 60)
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

export function formatTokens(tokens: number): string {
  const compact = tokens.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 })
  return `${compact.replace('K', 'k')} tokens`
}

export function formatCost(dollars: number): string {
  return `$${dollars < 0.01 ? dollars.toLocaleString('en', { maximumSignificantDigits: 1 }) : dollars.toFixed(2)}`
}

export function formatBackend(id: string): string {
  return id === 'mock' ? 'scripted' : id.replace(/^(https?:\/\/|acp:)/, '')
}

/** Shortens a long path to its last segment. */
export function shortPath(path: string): string {
  return path.length > 20 ? path.replace(/^.+(?=[/\\][^/\\]+$)/, '…') : path
}

export function folderName(path: string): string {
  return /[^/\\]+(?=[/\\]*$)/.exec(path)?.[0] ?? path
}

export function backendName({ id, name }: { id: string; name?: string }): string {
  return name ?? formatBackend(id)
}

/** The start of a text as one line. It reads a bounded amount, however long the text is. */
export function firstWords(text: string): string {
  return text.slice(0, 240).replace(/\s+/g, ' ').trim()
}

/** Strips Markdown, for a one-line summary. */
export function plainWords(text: string): string {
  return withoutMarks(firstWords(text))
}

export function withoutMarks(markdown: string): string {
  return markdown.replace(/!?\[([^\]]*)\](\([^)]*\)?)?/g, '$1').replace(/[*`|]+|(^|\s)#+ |~~/g, '$1')
}
