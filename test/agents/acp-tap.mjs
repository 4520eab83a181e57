// Runs an ACP agent unchanged, and logs both directions in the format that `upshot read` takes.
import { spawn } from 'node:child_process'
import { appendFileSync, openSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const { command, env, wireLog, agentLog } = JSON.parse(readFileSync(process.argv[2], 'utf8'))
const agent = spawn(command, { shell: true, env, stdio: ['pipe', 'pipe', openSync(agentLog, 'a')] })

for (const [dir, from, to] of [
  ['client->agent', process.stdin, agent.stdin],
  ['agent->client', agent.stdout, process.stdout],
]) {
  createInterface({ input: from }).on('line', (line) => {
    if (line.startsWith('{')) appendFileSync(wireLog, `{"dir":"${dir}","msg":${line}}\n`)
  })
  from.pipe(to)
}
agent.on('close', (status) => process.exit(status ?? 1))
