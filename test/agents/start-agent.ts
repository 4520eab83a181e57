// Starts one installed agent in a scratch home, with its scripted model and the launcher in front of it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { stringify } from 'smol-toml'
import { runUpshot, serve, startUpshot } from '../support/launcher'
import { writeFiles } from '../support/repository'
import { DEFINITIONS } from './catalog.mjs'
import { startHttpTap } from './http-tap.mjs'
import { environmentsOf } from './install.mjs'
import { startModel } from './model.mjs'
import { PROJECT_FILES } from './scenarios.mjs'

/** Nothing is inherited, so an agent can find neither the developer's keys nor their settings. */
function cleanEnvironment(agent, { home, model }) {
  return {
    PATH: [...environmentsOf(agent).map(({ bin }) => bin), '/usr/bin', '/bin'].join(delimiter),
    HOME: home,
    TMPDIR: home,
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    DO_NOT_TRACK: '1',
    OPENAI_BASE_URL: `${model}/v1`,
    OPENAI_API_KEY: 'scripted',
    OPENAI_MODEL: 'scripted',
    ...agent.env?.({ home, model }),
  }
}

async function freePort() {
  const { url, stop } = await serve(() => new Response())
  stop()
  return Number(new URL(url).port)
}

/** llama.cpp listens at once, and answers 503 until its model has loaded. */
const isReady = (port) =>
  fetch(`http://127.0.0.1:${port}/health`).then(
    ({ status }) => status !== 503,
    () => false,
  )

async function startServer(agent, { home, project, env, agentLog, onStop }) {
  // Node looks for packages beside the program, so the program is copied next to a link to them.
  const program = join(home, agent.server)
  fs.copyFileSync(join(DEFINITIONS, agent.server), program)
  const npm = environmentsOf(agent).find(({ registry }) => registry === 'npm')
  if (npm) fs.symlinkSync(join(npm.folder, 'node_modules'), join(home, 'node_modules'))

  const port = await freePort()
  const log = fs.openSync(agentLog, 'a')
  const child = spawn(program.endsWith('.py') ? 'python' : 'node', [program], {
    cwd: project,
    env: { ...env, PORT: String(port) },
    stdio: ['ignore', log, log],
  })
  fs.closeSync(log)
  const exited = once(child, 'exit')
  onStop(() => child.kill('SIGKILL') && exited)
  while (!(await isReady(port))) {
    if (child.exitCode !== null || child.signalCode)
      throw new Error(`${agent.server} ended before it was ready:\n${fs.readFileSync(agentLog, 'utf8')}`)
    await sleep(200)
  }

  const tap = await startHttpTap(port)
  onStop(tap.stop)
  return {
    launcherArgs: (path) => [tap.url + path],
    setCut: tap.setCut,
    takeWire: (name) =>
      tap.posts.splice(0).flatMap(({ body, reply }, index) => {
        const stem = index === 0 ? name : `${name}.${index + 1}`
        return [
          [`${stem}.request.json`, body],
          [`${stem}.sse`, Buffer.concat(reply)],
        ]
      }),
  }
}

function prepareAcp(agent, { home, env, agentLog }) {
  const wireLog = join(home, 'wire.jsonl')
  writeFiles(home, { 'wire.jsonl': '', 'tap.json': { command: agent.acp, env, wireLog, agentLog } })
  const command = [process.execPath, join(import.meta.dirname, 'acp-tap.mjs'), join(home, 'tap.json')]
  let taken = 2
  return {
    launcherArgs: () => ['--acp', command.map((word) => `"${word}"`).join(' ')],
    takeWire(name) {
      const lines = fs.readFileSync(wireLog, 'utf8').split(/(?<=\n)/)
      // Every log starts with `initialize` and its reply, which name the agent.
      const own = [...lines.slice(0, 2), ...lines.slice(taken)]
      taken = lines.length
      return [[`${name}.jsonl`, own.join('')]]
    },
  }
}

/** `onStop` takes each clean-up step as soon as there is something to clean, since a later step may fail or time out. */
export async function startAgent(agent, onStop) {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'upshot-agent-')))
  onStop(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 10 }))
  const [home, project, agentLog, config] = ['home', 'project', 'agent.log', 'config.toml'].map((name) =>
    join(scratch, name),
  )
  for (const folder of [home, project]) fs.mkdirSync(folder)
  fs.writeFileSync(agentLog, '')

  const model = await startModel()
  onStop(model.stop)
  writeFiles(home, agent.files?.({ model: model.url, project }))
  const place = { home, project, agentLog, onStop, env: cleanEnvironment(agent, { home, model: model.url }) }
  const backend = agent.acp ? prepareAcp(agent, place) : await startServer(agent, place)

  const payloads = []
  const hook = await serve(async (request) => {
    payloads.push(await request.json())
    return new Response()
  })
  onStop(hook.stop)
  fs.writeFileSync(config, stringify({ hooks: ['Stop', 'StopFailure'].map((event) => ({ event, url: hook.url })) }))

  const launchers = new Map()
  let folders = 0
  async function startLauncher(path, dataDir = join(scratch, `data-${folders++}`)) {
    const options = ['--port', '0', '--config', config, '--data-dir', dataDir]
    const launcher = await startUpshot([...backend.launcherArgs(path), ...options], { cwd: project })
    onStop(launcher.stop)
    launchers.set(path, { ...launcher, dataDir })
    return launchers.get(path)
  }
  const launcherFor = async (path = agent.path ?? '') => launchers.get(path) ?? startLauncher(path)

  return {
    model,
    project,
    payloads,
    launcherFor,
    /** Sends one prompt with `upshot run`, under these rules. */
    runWith(permissions, prompt) {
      const own = join(scratch, 'rules.toml')
      fs.writeFileSync(own, stringify({ permissions }))
      const options = ['--json', '--prompt', prompt, '--config', own, '--data-dir', join(scratch, 'data-run')]
      return runUpshot(['run', ...backend.launcherArgs(agent.path ?? ''), ...options], {
        cwd: project,
        timeout: 120_000,
      })
    },
    startLauncher,
    setCut: backend.setCut,
    reset() {
      writeFiles(project, PROJECT_FILES)
      payloads.length = 0
    },
    /** What passed since the last call, as pairs of a file name and its content. */
    takeEvidence: (name) => [
      ...backend.takeWire(name),
      [`${name}.payloads.json`, JSON.stringify(payloads, null, 2)],
      [`${name}.model.json`, JSON.stringify(model.requests.splice(0), null, 2)],
      [`${name}.log`, fs.readFileSync(agentLog)],
    ],
  }
}
