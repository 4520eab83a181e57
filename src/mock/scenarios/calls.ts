// Calls to docker-agent's built-in tools, with the arguments and result texts that those tools have.
import type { Call, Turn } from '../scenario'

export function readFile(path: string, content: string): Call {
  return {
    name: 'read_file',
    args: { path },
    result: content,
    meta: { path: '', lineCount: content.split('\n').length },
  }
}

export function writeFile(path: string, content: string): Call {
  const bytes = new TextEncoder().encode(content).length
  return { name: 'write_file', args: { path, content }, result: `File written successfully: ${path} (${bytes} bytes)` }
}

export function editFile(path: string, oldText: string, newText: string): Call {
  return {
    name: 'edit_file',
    args: { path, edits: [{ oldText, newText }] },
    result: `File edited successfully. Replaced ${oldText.length} characters`,
  }
}

/** Each match reads `path:line:column: text`. */
export function searchFiles(path: string, query: string, matches: readonly string[]): Call {
  const fileCount = new Set(matches.map((match) => match.split(':')[0])).size
  return {
    name: 'search_files_content',
    args: { path, query },
    result: matches.join('\n'),
    meta: { matchCount: matches.length, fileCount },
  }
}

/** A command that fails is not an error to docker-agent: only the result's text says so. */
export function shell(cmd: string, lines: readonly string[], { ms = 300, status = 0 } = {}): Call {
  const output = lines.map((line) => `${line}\n`)
  const result =
    status === 0 ? undefined : `Error executing command: exit status ${status}\nOutput: ${lines.join('\n')}`
  return { name: 'shell', args: { cmd }, output, result, ms }
}

export function transfer(agent: string, task: string, expected: string, turns: readonly Turn[]): Call {
  return { name: 'transfer_task', args: { agent, task, expected_output: expected }, child: { agent, turns } }
}
