import { FILE_WRITERS } from '../../../transcript/reduce-calls'
import { DiffView } from '../diff-view'
import { escapeControlChars } from '../escape-control-chars'
import { changesIn } from '../file-changes'
import type { ToolView } from '../tool-view'

export const view: ToolView = {
  tools: FILE_WRITERS,
  kinds: ['edit', 'delete'],
  input(args, { kind }) {
    const { changes, uses } = changesIn(args, kind)
    const node = changes.map(({ path, hunks }, index) => (
      <div key={index} className="divide-y divide-line">
        <p className="px-3 py-1.5 text-xs wrap-anywhere">{escapeControlChars(path)}</p>
        {hunks.some((lines) => lines.length > 0) && <DiffView path={path} hunks={hunks} />}
      </div>
    ))
    return changes.length > 0 ? { uses, node } : undefined
  },
  output: (text) => (/^.{0,200}$/.test(text) ? <p className="px-3 py-1.5 text-xs wrap-anywhere">{text}</p> : undefined),
}
