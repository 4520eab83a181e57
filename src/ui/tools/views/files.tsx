import { FileText } from '../file-text'
import type { ToolView } from '../tool-view'

const MOST_FILES = 20

export const view: ToolView = {
  tools: ['read_multiple_files'],
  input: () => ({ uses: [] }),
  output(text, { paths }) {
    const [before, ...parts] = text.split(/^=== (.+) ===\n/m)
    const files = parts.flatMap((path, at) => (at % 2 === 0 ? { path, body: parts[at + 1] ?? '' } : []))
    const asked = Array.isArray(paths) && files.every(({ path }) => paths.includes(path))
    if (before || !asked || files.length > MOST_FILES) return undefined
    return files.map(({ path, body }, index) => <FileText key={index} path={path} text={body.trimEnd()} />)
  },
}
