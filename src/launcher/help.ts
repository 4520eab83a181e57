export const DEFAULT_PORT = 4870
export const DEFAULT_MOCK_PORT = 8080

export const HELP = {
  chat: `Upshot: a chat client for AI agents that folds the work away and shows the answer.

Usage
  upshot [URL]            Serve the chat for the docker-agent at URL, or for a scripted agent
  upshot demo             The same, opened at the gallery of stories
  upshot mock             Serve the scripted agent alone, with docker-agent's API
  upshot read FILE...     Print the answers in recordings, stored sessions or logs

Options
  --port NUMBER           Port to listen on; 0 picks a free one (default ${DEFAULT_PORT})
  --host ADDRESS          Address to listen on (default 127.0.0.1); any other needs the printed token
  --no-open               Do not open a browser
  --data-dir FOLDER       Where conversations are stored (default: your user's data folder)
  --config FILE           TOML file of hooks (default: upshot/config.toml in your user's config folder)
  --header "NAME: VALUE"  Send this header to URL; can be repeated
  --model NAME            Model to run in place of the agent's own
  --protocol NAME         What URL speaks: docker-agent
  -h, --help              Show help, also for a command
  -v, --version           Show the version
`,
  mock: `Serve the scripted agent alone, with docker-agent's API, and print its address.

Usage
  upshot mock

Options
  --port NUMBER           Port to listen on; 0 picks a free one (default ${DEFAULT_MOCK_PORT})
  --host ADDRESS          Address to listen on (default 127.0.0.1)
`,
  read: `Print each exchange's answer from recorded streams, stored sessions or Upshot's logs.

Usage
  upshot read FILE...     Several files are one conversation; - is standard input

Options
  --json                  Print one Stop or StopFailure payload a line

The exit status is 1 if any part of a file cannot be read.
`,
}
