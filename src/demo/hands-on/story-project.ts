import { diffLines } from 'diff'
import type { FileDifference } from '../../engine/api/project-contract'
import type { KnownBackend } from '../../engine/connections/connections'
import type { Snapshot, Snapshots, Workspace } from '../../engine/projects/workspace'
import { bugFix, SPLIT_FILE } from '../../mock/scenarios/bug-fix'

const HOME = '/projects'
export const STORY_FOLDER = `${HOME}/bill-splitter`
const FOLDERS = [STORY_FOLDER, `${HOME}/recipes`, `${HOME}/website`]

type Files = Record<string, string | undefined>

const START: Files = {
  'README.md': '# Bill splitter\n',
  'failures.log': 'expected 9999 to be 10000\n',
  'src/split.ts': SPLIT_FILE.before,
}
/** The scenario edits the first file with a tool. The other changes are what its test command leaves behind. */
const FIXED: Files = {
  'src/split.ts': SPLIT_FILE.after,
  'failures.log': undefined,
  'coverage.json': '{\n  "lines": 100,\n  "branches": 100\n}\n',
}

const filesOf = ({ tree }: Snapshot): Files => JSON.parse(tree) as Files

function differences(before: Files, after: Files): FileDifference[] {
  return Object.keys({ ...before, ...after })
    .filter((path) => before[path] !== after[path])
    .map((path) => {
      const parts = diffLines(before[path] ?? '', after[path] ?? '')
      const count = (kind: 'added' | 'removed'): number => parts.reduce((sum, it) => sum + (it[kind] ? it.count : 0), 0)
      const how = before[path] === undefined ? 'added' : after[path] === undefined ? 'deleted' : 'modified'
      return { path, how, added: count('added'), removed: count('removed') }
    })
}

/** A small project in memory, and the scripted agent at work in it. Only the agent and a revert can change it. */
export function openStoryProject(scripted: KnownBackend): { workspace: Workspace; connection: KnownBackend } {
  const files = { ...START }
  const snapshots: Snapshots = {
    take: async (folder) => ({ root: folder, folder, tree: JSON.stringify(files), head: '', unseen: [], large: {} }),
    compare: async (before, after) => differences(filesOf(before), filesOf(after)),
    read: async (snapshot, path) => new TextEncoder().encode(filesOf(snapshot)[path]),
    currentHead: async () => '',
    prepareRestore: async (_, to, paths) => async () => {
      for (const path of paths) files[path] = filesOf(to)[path]
    },
  }
  const workspace: Workspace = {
    snapshotsOf: () => snapshots,
    findFolder: async (path, base) => (path.startsWith('/') ? path : `${base}/${path}`).replace(/\/\.?$/, ''),
    completeFolder: async (typed) => FOLDERS.filter((folder) => folder.includes(typed)),
    branchOf: async () => 'main',
    listFiles: async () => Object.keys(files).filter((path) => files[path] !== undefined),
    linkTo: async () => undefined,
  }
  const open: KnownBackend['open'] = async () => {
    const backend = await scripted.open()
    return {
      ...backend,
      runsHere: true,
      home: STORY_FOLDER,
      run(input, signal) {
        if (input.text === bugFix.prompt) Object.assign(files, FIXED)
        return backend.run(input, signal)
      },
    }
  }
  return { workspace, connection: { ...scripted, open } }
}
