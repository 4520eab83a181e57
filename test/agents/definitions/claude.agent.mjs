import { CHILD_TASK, QUESTIONS } from '../scenarios.mjs'

export const agent = {
  title: 'Claude',
  protocol: 'ACP',
  packages: { npm: { '@agentclientprotocol/claude-agent-acp': '0.117.1' } },
  acp: 'claude-agent-acp',
  env: ({ model }) => ({
    ANTHROPIC_BASE_URL: model,
    ANTHROPIC_API_KEY: 'scripted',
    ANTHROPIC_MODEL: 'scripted',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
  }),
  // Its own default mode leaves approvals to a check that runs on Anthropic's servers.
  files: () => ({ '.claude/settings.json': { permissions: { defaultMode: 'default' } } }),
  traits: { forks: true, delegatesInParallel: true, childAsks: true, compact: '/compact', continuesCutText: true },
  calls: {
    open: { name: 'Read', args: { file_path: 'cart.js' } },
    edit: { name: 'Edit', args: { file_path: 'cart.js', old_string: 'price', new_string: 'price * count' } },
    read: { name: 'Bash', args: { command: 'cat notes.txt' } },
    remove: { name: 'Bash', args: { command: 'rm old.log' } },
    delegate: {
      name: 'Agent',
      args: {
        description: 'Look it up',
        prompt: CHILD_TASK,
        subagent_type: 'general-purpose',
        run_in_background: false,
      },
    },
    ask: { name: 'AskUserQuestion', args: { questions: QUESTIONS } },
  },
}
