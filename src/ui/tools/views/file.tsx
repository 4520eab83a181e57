import { PATH, pick } from '../describe-tool'
import { FileText } from '../file-text'
import type { ToolView } from '../tool-view'

export const view: ToolView = {
  tools: ['read_file'],
  kinds: ['read'],
  input: (args) => (pick(args, PATH) ? { uses: PATH } : undefined),
  output: (text, args) => <FileText path={pick(args, PATH) ?? ''} text={text} />,
}
