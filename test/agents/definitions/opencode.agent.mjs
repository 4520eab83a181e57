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
      // At its defaults it asks for no approvals.
      permission: { bash: 'ask', edit: 'ask' },
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${model}/v1`, apiKey: 'scripted' },
          models: { scripted: {} },
        },
      },
    },
  }),
  traits: { delegatesInParallel: true, childAsks: true },
  calls: {
    open: { name: 'read', args: { filePath: 'cart.js' } },
    edit: { name: 'edit', args: { filePath: 'cart.js', oldString: 'price', newString: 'price * count' } },
    plan: {
      name: 'todowrite',
      args: { todos: [{ content: 'Count the items', status: 'in_progress', priority: 'high' }] },
    },
    read: { name: 'read', args: { filePath: 'notes.txt' } },
    remove: { name: 'bash', args: { command: 'rm old.log', description: 'Delete the log' } },
    delegate: { name: 'task', args: { description: 'Look it up', prompt: CHILD_TASK, subagent_type: 'general' } },
  },
  limits: {
    'child-approval': {
      why: "It never sends a sub-agent's request for permission, so the run waits until you press Stop.",
      turns: (turns) => turns.slice(0, 2),
      reply: undefined,
      pressesStop: true,
      expected: { event: 'StopFailure', reason: 'cancelled', answer: '', deletesLog: false },
    },
    rejection: REJECTION_ENDS_RUN,
    cut: CUT_LOOKS_FINAL,
  },
}
