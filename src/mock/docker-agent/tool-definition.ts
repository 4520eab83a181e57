type Tool = readonly [category: string, title: string, readOnly?: true]

const TOOLS = new Map<string, Tool>([
  ['shell', ['shell', 'Shell']],
  ['read_file', ['filesystem', 'Read', true]],
  ['read_multiple_files', ['filesystem', 'Read Multiple Files', true]],
  ['list_directory', ['filesystem', 'List Directory', true]],
  ['directory_tree', ['filesystem', 'Directory Tree', true]],
  ['search_files_content', ['filesystem', 'Search Files Content', true]],
  ['edit_file', ['filesystem', 'Edit']],
  ['write_file', ['filesystem', 'Write']],
  ['create_todo', ['todo', 'Create TODO', true]],
  ['create_todos', ['todo', 'Create TODOs', true]],
  ['update_todos', ['todo', 'Update TODOs', true]],
  ['list_todos', ['todo', 'List TODOs', true]],
  ['think', ['think', 'Think', true]],
  ['fetch', ['fetch', 'Fetch URLs']],
  ['user_prompt', ['user_prompt', 'User Prompt', true]],
  ['handoff', ['handoff', 'Handoff Conversation', true]],
  ['transfer_task', ['transfer', 'Transfer Task', true]],
  ['run_background_agent', ['transfer', 'Run Background Agent']],
  ['view_background_agent', ['transfer', 'View Background Agent', true]],
  ['run_skill', ['skills', 'Run Skill']],
])

export const TOOL_COUNT = TOOLS.size

export function toolDefinition(name: string): object {
  const [category, title, readOnlyHint] = TOOLS.get(name) ?? ['']
  return {
    name,
    category,
    description: `A scripted ${name} tool.`,
    parameters: {},
    annotations: { readOnlyHint, title },
    outputSchema: {},
  }
}
