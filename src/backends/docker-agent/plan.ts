import * as v from 'valibot'
import type { PlanEntry } from '../../transcript/events'
import { parseJson } from '../../transcript/limits'

const TODO_TOOLS = new Set(['create_todo', 'create_todos', 'update_todos', 'list_todos'])
const STATUSES = new Map<string, PlanEntry['status']>([
  ['in-progress', 'active'],
  ['completed', 'done'],
])

const todos = v.nullish(v.array(v.object({ description: v.string(), status: v.string() })))
const Result = v.object({ all_todos: todos, todos })

/** Each todo tool returns the whole list. It is read from the text, since history does not keep `meta`. */
export function planOf(tool: string, output: string): PlanEntry[] | undefined {
  if (!TODO_TOOLS.has(tool)) return undefined
  try {
    const result = v.parse(Result, parseJson(output))
    return (result.all_todos ?? result.todos)?.map(({ description, status }) => ({
      text: description,
      status: STATUSES.get(status) ?? 'pending',
    }))
  } catch {
    return undefined
  }
}
