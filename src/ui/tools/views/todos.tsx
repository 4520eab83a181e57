import type { PlanEntry } from '../../../transcript/events'
import { PlanList } from '../../plan/plan-list'
import { ScrollBox } from '../../scroll-box'
import { isRecord, parseArguments } from '../arguments'
import type { ToolView } from '../tool-view'

function entryOf({ description, content, status }: Record<string, unknown>): PlanEntry {
  return {
    text: String(description ?? content),
    status: status === 'completed' ? 'done' : /^in.progress$/.test(String(status)) ? 'active' : 'pending',
  }
}

export const view: ToolView = {
  tools: ['create_todo', 'create_todos', 'update_todos', 'list_todos', 'todowrite'],
  input: () => ({ uses: ['description', 'descriptions', 'updates', 'todos'] }),
  output(text) {
    // opencode's result is the bare list.
    const result = parseArguments(text.startsWith('[') ? `{"todos":${text}}` : text)
    const todos = result?.all_todos ?? result?.todos
    if (!Array.isArray(todos) || todos.length === 0) return undefined
    return (
      <ScrollBox label="Output" className="max-h-72">
        <PlanList entries={todos.filter(isRecord).map(entryOf)} />
      </ScrollBox>
    )
  },
}
