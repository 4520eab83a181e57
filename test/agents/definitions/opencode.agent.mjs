import { CUT_LOOKS_FINAL, REJECTION_ENDS_RUN } from '../limits.mjs'
import { CHILD_TASK } from '../scenarios.mjs'

const DISABLED = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'SHARE']

export const agent = {
  title: 'opencode',
  protocol: 'ACP',
  packages: { npm: { 'opencode-ai': '1.19.5' } },
  acp: 'opencode acp',
  env: () => ({
    ...Object.fromEntries(DISABLED.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    // It would otherwise install its plugin package into every new home.
    npm_config_offline: 'true',
  }),
  files: ({ model }) => ({
    '.config/opencode/opencode.json': {
      model: 'scripted/scripted',
      permission: { bash: 'ask' },
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${model}/v1`, apiKey: 'scripted' },
          models: { scripted: {} },
        },
      },
    },
  }),
  calls: {
    read: { name: 'read', args: { filePath: 'notes.txt' } },
    remove: { name: 'bash', args: { command: 'rm old.log', description: 'Delete the log' } },
    delegate: { name: 'task', args: { description: 'Look it up', prompt: CHILD_TASK, subagent_type: 'general' } },
  },
  limits: { rejection: REJECTION_ENDS_RUN, cut: CUT_LOOKS_FINAL },
}
