// Starts a real docker-agent on loopback, in a scratch folder, against the scripted model.
import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { configs } from './agents.mjs'
import { findDockerAgent } from './binary.mjs'
import { startModel } from './model.mjs'

/** `flags` go to `docker agent serve api`. `reset` restores the project's files. */
export async function startRig(scenarios, flags = []) {
  const binary = findDockerAgent()
  const home = mkdtempSync(join(tmpdir(), 'rig-'))
  const [agents, project] = ['agents', 'project'].map((name) => join(home, name))
  for (const folder of [agents, project]) mkdirSync(folder)
  const reset = () => {
    writeFileSync(join(project, 'notes.txt'), 'Ship on Friday.\n')
    writeFileSync(join(project, 'sum.js'), 'export const sum = (a, b) => a - b\n')
  }
  reset()

  const model = await startModel(scenarios)
  const used = new Set(scenarios.map(({ config = 'team' }) => `${config}.yaml`))
  for (const [name, text] of configs(model.port)) if (used.has(name)) writeFileSync(join(agents, name), text)

  const args = ['serve', 'api', agents, '--listen', '127.0.0.1:0', '--session-db', join(home, 'sessions.db'), ...flags]
  const child = spawn(binary, args, {
    cwd: project,
    stdio: ['ignore', 'pipe', 'inherit'],
    env: {
      PATH: process.env.PATH,
      HOME: home,
      SHELL: '/bin/sh',
      RIG_KEY: 'none',
      TELEMETRY_ENABLED: 'false',
      DOCKER_AGENT_HIDE_TELEMETRY_BANNER: '1',
    },
  })
  const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve))

  async function stop() {
    // Its data is thrown away, so there is nothing for a graceful shutdown to save.
    child.kill('SIGKILL')
    model.server.closeAllConnections()
    model.server.close()
    await exited
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  }

  try {
    return { url: await listeningAddress(child), home, requests: model.requests, reset, stop }
  } catch (error) {
    await stop()
    throw error
  }
}

function listeningAddress(child) {
  return new Promise((resolve, reject) => {
    let printed = ''
    child.on('error', reject)
    child.on('exit', (code, signal) =>
      reject(new Error(`docker-agent ended with ${code ?? signal} before it listened.`)),
    )
    child.stdout.on('data', (data) => {
      printed += data
      const address = /Listening on (\S+)\s/.exec(printed)?.[1]
      if (address) resolve(`http://${address}`)
    })
  })
}

async function serve(flags) {
  const { scenarios } = await import('./scenarios.mjs')
  const rig = await startRig(scenarios, flags)
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, rig.stop)
  console.log(rig.url)
  for (const { config = 'team', prompt } of scenarios) console.error(`  ${config.padEnd(11)}${prompt}`)
}

const [, entry = '', ...flags] = process.argv
if (existsSync(entry) && realpathSync(entry) === fileURLToPath(import.meta.url)) {
  serve(flags).catch((error) => {
    console.error(error.message)
    process.exitCode = 1
  })
}
