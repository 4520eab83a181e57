import { type Action, actionOf } from '../../transcript/action'
import { judge } from '../../transcript/answer'
import { EMPTY_LIST, toArray } from '../../transcript/list'
import { type Call, type Exchange, rootOf, type Transcript } from '../../transcript/model'
import { sentText } from '../../transcript/sent-text'

/* Calls and transcripts in the shapes that Claude Code gives its hooks, so that their scripts work with any agent. */

export type ClaudeTool = { tool_name: string; tool_input: Record<string, unknown> }

const CLAUDES_OWN = /^(Bash|Read|Edit|MultiEdit|Write|NotebookEdit|Glob|Grep|WebFetch|WebSearch)$/

function commandLine(command: Action['command']): string | undefined {
  if (!Array.isArray(command)) return command
  if (command.length === 3 && command[0]?.endsWith('sh') && /^-l?c$/.test(command[1] ?? '')) return command[2]
  return command.map((word) => (/^[\w./=:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ')
}

function editOf({ args }: Action, index: number, filePath: string): ClaudeTool {
  const edits = Array.isArray(args.edits) ? (args.edits as ({ oldText?: unknown; newText?: unknown } | null)[]) : []
  const own = edits.length > 1 && Array.isArray(args.paths) ? edits.slice(index, index + 1) : edits
  const [before, after] = (['oldText', 'newText'] as const).map((key) => own.map((edit) => edit?.[key]).join('\n'))
  const input = { ...args, file_path: filePath }
  if (typeof args.content === 'string' || (!before && after))
    return { tool_name: 'Write', tool_input: { content: after, ...input } }
  return { tool_name: 'Edit', tool_input: { old_string: before, new_string: after, ...input } }
}

/** A call as Claude Code's own tool. That tool takes one file or address, so a call with several gives one entry for each. */
export function asClaudeTools(action: Action, cwd: string): ClaudeTool[] {
  const { tool, family, args, command, urls, isRecursive } = action
  const paths = action.paths.map((path) => (!cwd || /^([/~]|[a-z]:)/i.test(path) ? path : `${cwd}/${path}`))
  const isOwn = CLAUDES_OWN.test(tool)
  const named = (name: string, fields: object): ClaudeTool => ({
    tool_name: isOwn ? tool : name,
    tool_input: { ...args, ...fields },
  })
  if (family === 'shell') return [named('Bash', { command: commandLine(command) })]
  if (family === 'fetch' && urls.length > 0) return urls.map((url) => named('WebFetch', { url }))
  if (family === 'read' && paths.length > 0)
    return paths.map((path) => (isRecursive ? named('Grep', { path }) : named('Read', { file_path: path })))
  if (family === 'edit' && paths.length > 0)
    return paths.map((path, index) => ({ ...editOf(action, index, path), ...(isOwn && { tool_name: tool }) }))
  return [{ tool_name: tool, tool_input: args }]
}

type Message = { role: 'user' | 'assistant'; content: unknown; at: number }

function messagesOfCall(call: Call, cwd: string, at: number): Message[] {
  const [{ tool_name: name, tool_input: input }] = asClaudeTools(actionOf(call), cwd) as [ClaudeTool]
  const use: Message = { role: 'assistant', content: [{ type: 'tool_use', id: call.id, name, input }], at }
  const { result } = call
  if (!result) return [use]
  const block = { type: 'tool_result', tool_use_id: call.id, content: result.output, is_error: result.outcome !== 'ok' }
  return [use, { role: 'user', content: [block], at: result.at }]
}

/** Scripts take the last assistant line for the answer, so the answer goes last. */
function messagesOf(exchange: Exchange): Message[] {
  const answer = judge(exchange).answer?.turn
  const said = (text: string, at: number): Message => ({
    role: 'assistant',
    content: [{ type: 'text', text: text.trim() }],
    at,
  })
  const turns = toArray(rootOf(exchange)?.steps ?? EMPTY_LIST).filter((step) => step.kind === 'turn')
  return [
    ...(exchange.prompt ? [{ role: 'user', content: sentText(exchange.prompt), at: exchange.startedAt } as const] : []),
    ...turns.flatMap((turn) => [
      ...(turn.blank || turn.index === answer?.index ? [] : [said(turn.text, turn.at)]),
      ...toArray(turn.calls).flatMap((call) => messagesOfCall(call, exchange.cwd ?? '', turn.at)),
    ]),
    ...(answer && !answer.blank ? [said(answer.text, exchange.end?.at ?? answer.at)] : []),
  ]
}

const LINES = new WeakMap<Exchange, string>()

/** The root session's messages as JSON Lines. */
export function claudeTranscript(transcript: Transcript, sessionId: string): string {
  function linesOf(exchange: Exchange): string {
    const lines = messagesOf(exchange).map(({ role, content, at }, number) => ({
      type: role,
      uuid: `${sessionId}-${exchange.index + 1}-${number + 1}`,
      sessionId,
      timestamp: new Date(at).toISOString(),
      cwd: exchange.cwd,
      isSidechain: false,
      message: { role, content },
    }))
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('')
    LINES.set(exchange, text)
    return text
  }
  return toArray(transcript)
    .map((exchange) => LINES.get(exchange) ?? linesOf(exchange))
    .join('')
}
