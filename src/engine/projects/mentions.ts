import type { FileLink } from '../../backends/backend'
import type { Workspace } from './workspace'

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g
const MOST_MENTIONS = 50
const MOST_MATCHES = 20

/** The project's files that a prompt names as `@path` or `@"a path"`. A command gets none, since it must stand alone. */
export async function linksIn(text: string, folder: string, workspace: Workspace): Promise<FileLink[]> {
  if (text.startsWith('/')) return []
  const links = new Map<string, FileLink>()
  for (const [, quoted, bare = ''] of [...text.matchAll(MENTION)].slice(0, MOST_MENTIONS)) {
    for (const name of new Set(quoted ? [quoted] : [bare, bare.replace(/[.,;:!?)]+$/, '')])) {
      const uri = await workspace.linkTo(folder, name)
      if (uri) links.set(uri, { name, uri })
    }
  }
  return [...links.values()]
}

function hasInOrder(text: string, letters: string): boolean {
  let at = 0
  for (const letter of letters) {
    at = text.indexOf(letter, at) + 1
    if (at === 0) return false
  }
  return true
}

/** Best first: names that start with the query, names that hold it, paths that hold it, then paths with its letters. */
export function matchFiles(paths: readonly string[], query: string): string[] {
  const wanted = query.toLowerCase()
  const matches = paths.flatMap((path) => {
    const lower = path.toLowerCase()
    if (!hasInOrder(lower, wanted)) return []
    const name = lower.slice(lower.lastIndexOf('/') + 1)
    return { path, rank: [name.startsWith(wanted), name.includes(wanted), lower.includes(wanted), true].indexOf(true) }
  })
  matches.sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
  return matches.slice(0, MOST_MATCHES).map(({ path }) => path)
}
