import type { ReactNode } from 'react'
import type { Call } from '../../../transcript/model'
import { CopyButton } from '../../copy-button'
import { ScrollBox } from '../../scroll-box'
import { escapeControlChars } from '../escape-control-chars'
import { Output } from '../output'
import { SHOWN_CHARACTERS } from '../overflow'
import type { ToolView } from '../tool-view'

/** The status line below the output says both of these. */
const PREAMBLE = /^(?:Error executing command: exit status \d+\s*(?:Output: ?)?)?(?:<no output>$)?/

function printed({ output, result }: Call, running: boolean): ReactNode {
  const text = result ? result.output.replace(result.exitCode === undefined ? '' : PREAMBLE, '') || output : output
  const status = result?.exitCode
  return (
    <>
      {text && <Output label="Output" text={text} streaming={running} fromEnd />}
      {status !== undefined && (
        <p className={`px-3 py-1.5 text-xs ${status ? 'font-medium text-bad' : ''}`}>
          Exit status {status}
          {!text && ', no output'}
        </p>
      )}
    </>
  )
}

export const view: ToolView = {
  tools: ['shell', 'run_background_job'],
  kinds: ['execute'],
  input(args) {
    const key = 'cmd' in args ? 'cmd' : 'command'
    const command = args[key]
    if (typeof command !== 'string' || command.length > SHOWN_CHARACTERS) return undefined
    const node = (
      <div className="flex items-start pe-1">
        <ScrollBox label="Command" className="flex max-h-48 min-w-0 grow gap-2 px-3 py-2 font-mono text-code">
          <span aria-hidden="true" className="select-none">
            $
          </span>
          <pre className="min-w-0 whitespace-pre-wrap text-ink wrap-anywhere">{escapeControlChars(command)}</pre>
        </ScrollBox>
        <span className="flex pt-1">
          <CopyButton label="Copy command" text={() => command} />
        </span>
      </div>
    )
    return { uses: args.cwd === '.' ? [key, 'cwd'] : [key], node }
  },
  printed,
}
