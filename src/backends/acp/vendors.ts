import { recordOf } from '../fields'
import type { Greeting } from './wire'

/* What one agent signals in its own `_meta`. Each entry names its recording in test/captures/acp. */

type Marked = { _meta?: unknown; rawOutput?: unknown }

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined)

/** The call whose sub-agent this update comes from, and that agent's name: qwen-subagent, claude-subagent. */
export function parentOf({ _meta }: Marked): { callId: string; agent?: string } | undefined {
  const holders = [_meta, ...Object.values(recordOf(_meta))].map(recordOf)
  const callId = holders.map((it) => textOf(it.parentToolCallId ?? it.parentToolUseId)).find(Boolean)
  return callId === undefined ? undefined : { callId, agent: textOf(recordOf(_meta).subagentType) }
}

/** The tool's own name, where the title is a label: qwen-subagent. */
export function toolNameOf({ _meta }: Marked): string | undefined {
  return textOf(recordOf(_meta).toolName)
}

/** Claude reports a compaction as a call: claude-compact. */
export function isCompaction({ _meta }: Marked): boolean {
  return recordOf(recordOf(_meta).claudeCode).toolName === 'compact'
}

/** Codex sends this, then the error as if it were an answer, and then a normal end: codex-error. */
export function announcesFailure({ _meta }: Marked): boolean {
  return recordOf(recordOf(recordOf(_meta).codex).threadStatus).type === 'systemError'
}

/** The next piece of a command's output, and its exit status once that is known: codex-tool. */
export function terminalIn({ _meta, rawOutput }: Marked): { data: string; exitCode?: number } {
  const { terminal_output_delta, terminal_output, terminal_exit } = recordOf(_meta)
  const { exit_code, exitCode, metadata } = recordOf(rawOutput)
  return {
    data: textOf(recordOf(terminal_output_delta ?? terminal_output).data) ?? '',
    exitCode: [recordOf(terminal_exit).exit_code, exit_code, exitCode, recordOf(metadata).exit].find(
      (it) => typeof it === 'number',
    ),
  }
}

/** Qwen Code puts its questions in a permission request, and reads `answers` beside the outcome: qwen-question. */
export function questionsIn({ _meta }: Marked): unknown {
  const { qwenInteractionKind, qwenQuestions } = recordOf(_meta)
  return qwenInteractionKind === 'user_question' ? qwenQuestions : undefined
}

/** No finished text is this long and ends in mid-sentence. */
const CUT_LENGTH = 1000

/** Whether a chunk under a new id continues the text before it. Claude does that at the output limit: claude-continuation. */
export function goesOnAfterCut(before: string, delta: string): boolean {
  if (delta.startsWith('API Error')) return false
  // No message starts with a space, or with the punctuation that ends a clause.
  if (/^( \S|[,.;:!?](\s|$))/.test(delta) && !/\s$/.test(before.slice(-1))) return true
  if (/[.!?。`|)\]*]\s*$/.test(before.slice(-20))) return false
  return before.length >= CUT_LENGTH || /[^\s] $/.test(before.slice(-2))
}

/** Codex sends its own warnings as message chunks. They have no id, while the model's chunks all have one. */
export function isNotice(chunk: string): boolean {
  return /^\W{0,4}((config )?warning:|context compacted)/i.test(chunk)
}

/** Gemini CLI sends no input. A command's title is the whole command, and the content names its folder: gemini-tool. */
export function inputInTitle(id: string, title: string | null | undefined, content: string): object | undefined {
  if (!id.startsWith('run_shell_command__') || !title) return undefined
  return { command: title, directory: /^\[in (.*?)\]( \(| \[|$)/s.exec(content)?.[1] }
}

/** Qwen Code's text repeats the command and lists its empty fields, while its raw result has the output alone: qwen-edit. */
export function shellOutputIn({ rawOutput }: Marked): string | undefined {
  const { type, output, error, outcome, truncated } = recordOf(rawOutput)
  const isWhole = type === 'shell_result' && outcome === 'completed' && !error && !truncated
  return isWhole && typeof output === 'string' ? output : undefined
}

/** opencode sends no plan. Its `todowrite` tool returns the whole list: opencode-edit. */
export function todosIn({ rawOutput }: Marked): unknown {
  return recordOf(recordOf(rawOutput).metadata).todos
}

/** opencode titles a session at once, with this and the time. */
export function isPlaceholderTitle(title: string): boolean {
  return /^(New session\b|Untitled$|$)/i.test(title)
}

/** ACP forks a whole session. Claude and Codex also take the last message to keep, while opencode ignores it. */
export function forksAtMessage(greeting?: Greeting): boolean {
  const { loadSession, sessionCapabilities } = greeting?.agentCapabilities ?? {}
  return Boolean(
    loadSession && sessionCapabilities?.fork && /(claude-agent|codex)-acp$/.test(greeting?.agentInfo?.name ?? ''),
  )
}

export function forkPointMeta(messageId: string): Record<string, unknown> {
  return { jetbrains: { air: { fork: { version: 1, messageId } } } }
}
