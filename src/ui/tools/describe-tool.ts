import type { CallKind } from '../../transcript/events'
import type { Arguments } from './arguments'

type Words = {
  /** The verb in three forms, such as run, running and ran. */
  verbs: readonly [string, string, string]
  /** The arguments that may name what the tool acts on. */
  code?: readonly string[]
  prose?: readonly string[]
  /** The argument that names an agent. */
  agent?: string
}

const RUN = ['Run', 'Running', 'Ran'] as const
const READ = ['Read', 'Reading', 'Read'] as const
const LIST = ['List', 'Listing', 'Listed'] as const
const PLAN = ['Plan', 'Planning', 'Planned'] as const
const UPDATE_PLAN = ['Update the plan', 'Updating the plan', 'Updated the plan'] as const

const TOOLS = new Map<string, Words>([
  ['shell', { verbs: RUN, code: ['cmd', 'command'] }],
  ['read_file', { verbs: READ, code: ['path'] }],
  ['read_multiple_files', { verbs: READ, code: ['paths'] }],
  ['write_file', { verbs: ['Write', 'Writing', 'Wrote'], code: ['path'] }],
  ['edit_file', { verbs: ['Edit', 'Editing', 'Edited'], code: ['path'] }],
  ['list_directory', { verbs: LIST, code: ['path'] }],
  ['directory_tree', { verbs: LIST, code: ['path'] }],
  ['search_files_content', { verbs: ['Search for', 'Searching for', 'Searched for'], code: ['query'] }],
  ['fetch', { verbs: ['Fetch', 'Fetching', 'Fetched'], code: ['urls'] }],
  ['think', { verbs: ['Think', 'Thinking', 'Thought'], prose: ['thought'] }],
  ['create_todo', { verbs: PLAN, prose: ['description'] }],
  ['create_todos', { verbs: PLAN, prose: ['descriptions'] }],
  ['update_todos', { verbs: UPDATE_PLAN }],
  ['todowrite', { verbs: UPDATE_PLAN }],
  ['list_todos', { verbs: ['Check the plan', 'Checking the plan', 'Checked the plan'] }],
  ['write_session_plan', { verbs: ['Write a plan', 'Writing a plan', 'Wrote a plan'] }],
  ['user_prompt', { verbs: ['Ask you', 'Asking you', 'Asked you'], prose: ['message'] }],
  ['transfer_task', { verbs: ['Ask', 'Asking', 'Asked'], agent: 'agent', prose: ['task'] }],
  ['run_background_agent', { verbs: ['Start', 'Starting', 'Started'], agent: 'agent', prose: ['task'] }],
  ['handoff', { verbs: ['Hand over to', 'Handing over to', 'Handed over to'], agent: 'agent' }],
  ['run_skill', { verbs: ['Use the skill', 'Using the skill', 'Used the skill'], code: ['name'] }],
])

export const PATH = ['path', 'file_path', 'filePath', 'paths']

const KINDS: Record<CallKind, Words> = {
  execute: { verbs: RUN, code: ['command', 'cmd'] },
  read: { verbs: READ, code: PATH },
  edit: { verbs: ['Edit', 'Editing', 'Edited'], code: PATH },
  delete: { verbs: ['Delete', 'Deleting', 'Deleted'], code: PATH },
  search: { verbs: ['Search for', 'Searching for', 'Searched for'], code: ['query', 'pattern'] },
  fetch: { verbs: ['Fetch', 'Fetching', 'Fetched'], code: ['url', 'urls'] },
}

export type ToolDescription = { verbs: Words['verbs']; agent?: string; code?: string; prose?: string }

export function pick(args: Arguments, keys: readonly (string | undefined)[] = []): string | undefined {
  const value = keys.map((key) => args[key ?? '']).find(Boolean)
  const texts = [value].flat().filter((item) => typeof item === 'string')
  return texts.join(', ') || undefined
}

export function describeTool(name: string, args: Arguments = {}, kind?: CallKind): ToolDescription {
  const words = kind && pick(args, KINDS[kind].code) ? KINDS[kind] : TOOLS.get(name)
  if (!words) {
    const firstText = Object.keys(args).find((key) => typeof args[key] === 'string')
    return { verbs: ['Call', 'Calling', 'Called'], code: name, prose: pick(args, ['description', firstText]) }
  }
  return {
    verbs: words.verbs,
    agent: pick(args, [words.agent]),
    code: pick(args, words.code),
    prose: pick(args, words.prose),
  }
}
