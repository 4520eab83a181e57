import { CUT_LOOKS_FINAL } from '../limits.mjs'
import { CHILD_TASK } from '../scenarios.mjs'

export const agent = {
  title: 'Gemini CLI',
  protocol: 'ACP',
  packages: { npm: { '@google/gemini-cli': '0.72.0' } },
  acp: 'gemini --acp',
  env: ({ model }) => ({ GOOGLE_GEMINI_BASE_URL: model, GEMINI_API_KEY: 'scripted' }),
  files: ({ project }) => ({
    '.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
    '.gemini/settings.json': {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      // With no model named, it first asks a model which model to use.
      model: { name: 'gemini-2.5-pro' },
    },
  }),
  calls: {
    open: { name: 'read_file', args: { file_path: 'cart.js' } },
    edit: {
      name: 'replace',
      args: { file_path: 'cart.js', instruction: 'Count', old_string: 'price', new_string: 'price * count' },
    },
    read: { name: 'read_file', args: { file_path: 'notes.txt' } },
    remove: { name: 'run_shell_command', args: { command: 'rm old.log' } },
    delegate: { name: 'invoke_agent', args: { agent_name: 'generalist', prompt: CHILD_TASK } },
  },
  limits: {
    cut: CUT_LOOKS_FINAL,
    'sub-agent': {
      why: 'Over ACP, its default policy denies the call that starts a sub-agent.',
      turns: ([delegating]) => [delegating, { hears: 'denied by policy', text: 'No helper could start.' }],
      expected: { answer: 'No helper could start.', outcome: 'error' },
    },
  },
}
