import { PROTOCOL_IDS } from '../backends/protocols'
import { MOCK_PROTOCOLS } from '../mock/create-mock'

export const COMMANDS = ['check', 'demo', 'help', 'mock', 'move', 'read', 'run', 'serve']
export const DEFAULT_PORT = 4870
export const DEFAULT_MOCK_PORT = 8080

const PROTOCOLS = PROTOCOL_IDS.join(', ')

export const HELP = {
  chat: `Upshot: a chat client for AI agents that folds the work away and shows the answer.

Usage
  upshot [URL]            Serve the chat for the agent at URL, or for a scripted agent
  upshot NAME             The same, for a backend in the configuration
  upshot --acp "COMMAND"  The same, for an ACP agent that Upshot starts, such as "kimi acp"
  upshot demo             The same, opened at the gallery of stories
  upshot run URL          Send one prompt with no page, and print the answer
  upshot check URL        Send one prompt, and report what the backend gets right and wrong
  upshot serve            Serve a team, with sign-in and private conversations
  upshot move FOLDER      Copy a data folder into a team's storage
  upshot mock             Serve the scripted agent alone
  upshot read FILE...     Print the answers in recordings, stored sessions or logs

Options
  --port NUMBER           Port to listen on; 0 picks a free one (default ${DEFAULT_PORT})
  --host ADDRESS          Address to listen on (default 127.0.0.1)
  --url ADDRESS           The address at which a proxy serves Upshot, with any path prefix
  --no-open               Do not open a browser
  --data-dir FOLDER       Where conversations are stored (default: your user's data folder)
  --config FILE           TOML file of backends, rules and hooks (default: upshot/config.toml in your user's config folder)
  --header 'NAME: \${VAR}' Send this header to URL, with the value of the variable VAR; can be repeated
  --env NAME              Let the ACP agent have this variable, though it is a credential; can be repeated
  --model NAME            Model to run in place of the agent's own
  --protocol NAME         What URL speaks (default: found by asking it):
                          ${PROTOCOLS}
  -h, --help              Show help, also for a command
  -v, --version           Show the version
`,
  mock: `Serve the scripted agent alone, and print its address.

Usage
  upshot mock

Options
  --port NUMBER           Port to listen on; 0 picks a free one (default ${DEFAULT_MOCK_PORT})
  --host ADDRESS          Address to listen on (default 127.0.0.1)
  --protocol NAME         What it speaks (default docker-agent): ${MOCK_PROTOCOLS.join(', ')}
`,
  check: `Send one prompt to a backend, and report what it gets right and wrong. The prompt may cost money.

Usage
  upshot check URL        Or the NAME of a configured backend, or --acp "COMMAND"

Options
  --json                  Print the report as JSON
  --prompt TEXT           What to ask (default: to count to twenty)
  --agent NAME            Which of the server's agents to ask (default: its first)
  --timeout SECONDS       How long to wait for the answer (default 120)
  --protocol, --header, --model, --env, --config    As for the chat

The exit status is 0 if all is well, 1 for an answer with faults, 2 for a wrong command line, and 3 for no answer.
`,
  serve: `Serve a team. The configuration's [team] table says who may sign in, and how.

Usage
  upshot serve --config FILE

Options
  --config FILE           TOML file with [team], and the backends, rules and hooks
  --port NUMBER           Port to listen on; 0 picks a free one (default ${DEFAULT_PORT})
  --host ADDRESS          Address to listen on (default 127.0.0.1)
  --data-dir FOLDER       Where everything is stored if [team] names no database
`,
  move: `Copy a data folder into a team's storage. The folder stays as it is, and the command can be run again.

Usage
  upshot move FOLDER --config FILE                  A team server's own folder
  upshot move FOLDER --config FILE --person EMAIL   A personal folder, which becomes this person's

Options
  --data-dir FOLDER       The team's folder, if [team] names no database
`,
  run: `Send one prompt with no page, and print the answer. Rules, hooks, the audit and the history all apply.

Usage
  upshot run URL --prompt TEXT    Or the NAME of a configured backend, or --acp "COMMAND"
  upshot run URL < prompt.txt

Options
  --prompt TEXT           What to ask (default: standard input)
  --json                  Print the Stop or StopFailure payload in place of the answer
  --conversation ID       Continue this conversation; --json gives its id as conversation_id
  --agent NAME            Which of the server's agents to ask (default: its first)
  --cwd FOLDER            The conversation's folder (default for an ACP agent: this one)
  --protocol, --header, --model, --env, --config, --data-dir    As for the chat

A terminal shows the progress, and can answer asks. Without one, an ask that no rule settles is rejected.
The exit status is 0 for a final answer, 2 for a wrong command line, and 3 for any other ending.
`,
  read: `Print each exchange's answer from recorded streams, stored sessions or Upshot's logs.

Usage
  upshot read FILE...     Several files are one conversation; - is standard input

Options
  --json                  Print one Stop or StopFailure payload a line
  --encoding NAME         For a file that is not UTF-8 and has no byte-order mark, such as windows-1252

The exit status is 1 if any part of a file cannot be read.
`,
}
