import { expect, test } from 'vitest'
import { asClaudeTools } from '../../src/engine/hooks/claude-format'
import { parseConfig } from '../../src/launcher/config/load-config'
import { verdictIn } from '../../src/launcher/hooks/verdict'
import { actionOf } from '../../src/transcript/action'
import { reportsOf, startHooked } from '../support/hooked'

const specific = (fields) => ({ hookSpecificOutput: fields })
const unhonoured = (part) => ({ status: 'failed', text: expect.stringContaining(part) })

test.each([
  ['Stop', { decision: 'approve', suppressOutput: true, continue: true }, { status: 'passed' }],
  [
    'Stop',
    { decision: 'block', reason: 'Why.', systemMessage: 'Note.' },
    { status: 'blocked', text: 'Why.', message: 'Note.' },
  ],
  ['Stop', { decision: 'block', continue: false, stopReason: 'Enough.' }, { status: 'stopped', text: 'Enough.' }],
  ['Stop', specific({ additionalContext: 'More.' }), { status: 'blocked', text: 'More.' }],
  ['Stop', { decision: 'deny' }, unhonoured('decision: "deny"')],
  ['Stop', specific({ permissionDecision: 'ask' }), unhonoured('"ask"')],
  ['PreToolUse', specific({ permissionDecision: 'allow' }), { status: 'passed', decision: 'allow' }],
  ['PreToolUse', { decision: 'approve' }, { status: 'passed', decision: 'allow' }],
  [
    'PreToolUse',
    specific({ permissionDecision: 'ask', permissionDecisionReason: 'Hm.' }),
    { status: 'passed', decision: 'ask', text: 'Hm.' },
  ],
  ['PreToolUse', specific({ permissionDecision: 'allow', updatedInput: {} }), unhonoured('updatedInput')],
  ['PreToolUse', specific({ permissionDecision: 'defer' }), unhonoured('defer')],
  ['PermissionRequest', specific({ decision: { behavior: 'allow' } }), { status: 'passed', decision: 'allow' }],
  ['PermissionRequest', specific({ decision: { behavior: 'allow', updatedInput: {} } }), unhonoured('updatedInput')],
  [
    'PermissionRequest',
    specific({ decision: { behavior: 'deny', message: 'No.' } }),
    { status: 'blocked', text: 'No.' },
  ],
  ['PermissionRequest', specific({ decision: { behavior: 'deny', interrupt: true } }), { status: 'stopped' }],
  ['PostToolUse', specific({ updatedMCPToolOutput: 'x' }), unhonoured('updatedMCPToolOutput')],
  ['UserPromptSubmit', 'It is Monday.', { status: 'passed', context: 'It is Monday.' }],
  ['UserPromptSubmit', specific({ additionalContext: 'More.' }), { status: 'passed', context: 'More.' }],
  ['Notification', specific({ additionalContext: 'More.' }), unhonoured('additionalContext')],
  ['PreToolUse', 'Checking\n{"hookSpecificOutput":{}}', unhonoured('not that JSON alone')],
])('%s printing %j', (event, output, outcome) =>
  expect(verdictIn(typeof output === 'string' ? output : JSON.stringify(output), event)).toEqual(outcome),
)

test.each([
  ['shell', { cmd: 'ls' }, [['Bash', { command: 'ls' }]]],
  ['exec_command', { command: ['bash', '-lc', 'ls -l'] }, [['Bash', { command: 'ls -l' }]]],
  [
    'read_multiple_files',
    { paths: ['a', '/b'] },
    [
      ['Read', { file_path: '/p/a' }],
      ['Read', { file_path: '/b' }],
    ],
  ],
  ['write_file', { path: 'a', content: 'x' }, [['Write', { file_path: '/p/a', content: 'x' }]]],
  [
    'edit_file',
    { path: 'a', edits: [{ oldText: 'x', newText: 'y' }] },
    [['Edit', { old_string: 'x', new_string: 'y' }]],
  ],
  ['get_weather', { city: 'Oslo' }, [['get_weather', { city: 'Oslo' }]]],
])("%s is given to hooks as Claude Code's tool", (name, args, tools) =>
  expect(asClaudeTools(actionOf({ name, args: JSON.stringify(args) }), '/p').map(Object.values)).toMatchObject(tools),
)

test.each([
  ['*', 'Bash', true],
  ['Edit|Write', 'Write', true],
  ['Edit|Write', 'NotebookEdit', false],
  ['mcp__.*', 'mcp__a__b', true],
])('the matcher %s and the tool %s', (matcher, tool, matches) => {
  const text = `[[hooks]]\nevent = "PreToolUse"\ntype = "command"\ncommand = "x"\nmatcher = "${matcher}"`
  expect(parseConfig('c.toml', text, {}).hooks[0].matcher?.test(tool) ?? true).toBe(matches)
})

test.each([
  ['[[hooks]]\nevent = "Stop"\ntype = "prompt"\ncommand = "x"', 'c.toml:3: hook 1: "type" must be "command"'],
  ['[permissions]\ndeny = ["shel(rm *)"]', 'Did you mean shell(…)?'],
  ['[permissions]\ndenny = []', 'c.toml:2: there is no key "denny"'],
  ['[permissions]\ndeny = "shell"', 'must be a list'],
  ['deny = ["shell"]', 'belongs under a line that reads [permissions]'],
])('%j stops the start', (text, message) => expect(() => parseConfig('c.toml', text, {})).toThrow(message))

test('a command finds the answer in the transcript, and the project in CLAUDE_PROJECT_DIR', async () => {
  const script = `const { transcript_path, session_title, client_type } = JSON.parse(fs.readFileSync(0))
    const lines = fs.readFileSync(transcript_path, "utf8").trim().split("\\n").map((line) => JSON.parse(line).message)
    fs.appendFileSync(process.env.OUT, JSON.stringify({ lines, session_title, client_type, folder: process.env.CLAUDE_PROJECT_DIR }))`
  const turns = [
    { text: 'Looking.', calls: [{ name: 'shell', args: { cmd: 'ls' }, result: 'a' }] },
    { text: 'One file.' },
  ]
  const app = await startHooked([{ event: 'Stop', command: `"${process.execPath}" -e '${script}'` }], { 'Go.': turns })
  expect(await reportsOf(await app.start())).toMatchObject([{ status: 'passed' }])
  expect(app.received()).toMatchObject([
    {
      folder: app.project,
      session_title: 'Go.',
      client_type: 'upshot',
      lines: [
        { role: 'user', content: 'Go.' },
        { role: 'assistant', content: [{ type: 'text', text: 'Looking.' }] },
        { role: 'assistant', content: [{ type: 'tool_use', name: 'Bash', input: { command: 'ls' } }] },
        { role: 'user', content: [{ type: 'tool_result', content: 'a' }] },
        { role: 'assistant', content: [{ type: 'text', text: 'One file.' }] },
      ],
    },
  ])
})
