import type { PlanEntry } from '../../../transcript/events'
import { PlanList } from '../../plan/plan-list'
import { ScrollBox } from '../../scroll-box'
import { isRecord, parseArguments } from '../arguments'
import type { ToolView } from '../tool-view'

function entryOf({ description, status }: Record<string, unknown>): PlanEntry {
  return {
    text: String(description),
    status: status === 'completed' ? 'done' : status === 'in-progress' ? 'active' : 'pending',
  }
}

export const view: ToolView = {
  tools: ['create_todo', 'create_todos', 'update_todos', 'list_todos'],
  input: () => ({ uses: ['description', 'descriptions', 'updates'] }),
  output(text) {
    const result = parseArguments(text)
    const todos = result?.all_todos ?? result?.todos
    if (!Array.isArray(todos) || todos.length === 0) return undefined
    return (
      <ScrollBox label="Output" className="max-h-72">
        <PlanList entries={todos.filter(isRecord).map(entryOf)} />
      </ScrollBox>
    )
  },
}
