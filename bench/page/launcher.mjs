import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { root } from '../../scripts/prepare.mjs'
import { reach } from '../printed-address.mjs'

export const UPSHOT = join(root, 'dist/launcher/upshot.js')
const MS_PER_TICK = 10

/** Linux alone gives these. Elsewhere they are NaN. */
function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

export const peakMB = (pid) => Number(/VmHWM:\s*(\d+)/.exec(procFile(pid, 'status'))?.[1]) / 1000

export function cpuMs(pid) {
  const [user, system] = procFile(pid, 'stat').split(' ').slice(13, 15)
  return (Number(user) + Number(system)) * MS_PER_TICK
}

export async function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'upshot-bench-'))
  try {
    return await work(folder)
  } finally {
    rmSync(folder, { recursive: true })
  }
}

export const onAiSdk = (api) => ({ backend: [`${api}/api/chat`, '--protocol', 'ai-sdk'] })

/** Runs `work` beside a launcher on this data folder. With no `backend` arguments it chats with the scripted agent. */
export async function withLauncher(folder, { backend = [], nodeOptions = [] }, work) {
  const config = join(folder, 'config.toml')
  writeFileSync(config, '')
  const args = [
    ...nodeOptions,
    UPSHOT,
    ...backend,
    '--port',
    '0',
    '--no-open',
    '--data-dir',
    folder,
    '--config',
    config,
  ]
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] })
  const closed = once(child, 'close')
  try {
    const { at, call: send } = await reach(child)
    const call = (method, path, body) => send(path, { method, body: JSON.stringify(body) })
    return await work({ url: at('/'), at, call, send, cpuMs: () => cpuMs(child.pid), peakMB: () => peakMB(child.pid) })
  } finally {
    child.kill()
    await closed
  }
}
