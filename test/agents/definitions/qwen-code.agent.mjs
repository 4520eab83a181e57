import { CUT_LOOKS_FINAL, REJECTION_ENDS_RUN } from '../limits.mjs'
import { CHILD_TASK, CUT_TEXT, QUESTIONS } from '../scenarios.mjs'

export const agent = {
  title: 'Qwen Code',
  protocol: 'ACP',
  packages: { npm: { '@qwen-code/qwen-code': '0.24.4' } },
  acp: 'qwen --acp',
  files: () => ({
    '.qwen/settings.json': {
      security: { auth: { selectedType: 'openai' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
      tools: { approvalMode: 'default' },
      // These make model requests of their own, which would take the script's turns.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false },
    },
  }),
  traits: { hasLateCommands: true, delegatesInParallel: true, childAsks: true },
  calls: {
    open: (project) => ({ name: 'read_file', args: { file_path: `${project}/cart.js` } }),
    edit: (project) => ({
      name: 'edit',
      args: { file_path: `${project}/cart.js`, old_string: 'price', new_string: 'price * count' },
    }),
    read: { name: 'run_shell_command', args: { command: 'cat notes.txt', is_background: false } },
    remove: { name: 'run_shell_command', args: { command: 'rm old.log', is_background: false } },
    delegate: {
      name: 'agent',
      args: {
        description: 'Look it up',
        prompt: CHILD_TASK,
        subagent_type: 'general-purpose',
        run_in_background: false,
      },
    },
    ask: { name: 'ask_user_question', args: { questions: QUESTIONS } },
  },
  limits: {
    rejection: REJECTION_ENDS_RUN,
    cut: {
      why: 'It tries four more times with no sign between the tries, and ends normally. The tries run together.',
      expected: { ...CUT_LOOKS_FINAL.expected, answer: CUT_TEXT.repeat(5) },
    },
  },
}
