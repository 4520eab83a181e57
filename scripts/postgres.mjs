// Finds PostgreSQL's programs, and starts a throwaway server on loopback for the team's tests and benchmark.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { succeeds } from './prepare.mjs'

const DEBIAN = '/usr/lib/postgresql'
const isRoot = process.getuid?.() === 0

function installed() {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []
  return [...(process.env.PATH ?? '').split(delimiter), ...debian].find((folder) => existsSync(join(folder, 'initdb')))
}

/** The folder of `initdb`. Where there is none, root on Debian gets the distribution's. */
export function findPostgres() {
  if (!installed() && isRoot)
    succeeds('apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql')
  const folder = installed()
  if (folder) return folder
  throw new Error('PostgreSQL is not installed. Install it, and put the folder with initdb on PATH.')
}

export async function freePort() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** `settings` are `name=value` pairs. The server can be stopped and started again, to play an outage. */
export async function startPostgres(settings = []) {
  const { default: pg } = await import('pg')
  const [programs, folder, port] = [findPostgres(), mkdtempSync(join(tmpdir(), 'upshot-postgres-')), await freePort()]
  // PostgreSQL refuses to run as root.
  const idOfNobody = (flag) => Number(execFileSync('id', [flag, 'nobody']))
  const user = isRoot ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : {}
  if (isRoot) chownSync(folder, user.uid, user.gid)
  const options = { ...user, cwd: folder, stdio: 'ignore' }
  execFileSync(
    join(programs, 'initdb'),
    ['-D', folder, '-U', 'upshot', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync'],
    options,
  )
  const urlOf = (name) => `postgres://upshot@127.0.0.1:${port}/${name}`
  let [server, made] = [undefined, 0]

  async function query(url, sql, values) {
    const client = new pg.Client(url).on('error', () => {})
    await client.connect()
    return (await client.query(sql, values).finally(() => client.end())).rows
  }
  async function start() {
    const all = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', `port=${port}`, ...settings]
    server = spawn(join(programs, 'postgres'), ['-D', folder, ...all.flatMap((it) => ['-c', it])], options)
    while (!(await query(urlOf('postgres'), 'select').catch(() => undefined))) {
      if (server.exitCode !== null) throw new Error('PostgreSQL did not start.')
      await sleep(50)
    }
  }
  /** SIGQUIT is PostgreSQL's immediate shutdown, which is as good as a crash. */
  async function crash() {
    if (server.kill('SIGQUIT')) await once(server, 'exit')
  }
  await start()
  return {
    start,
    crash,
    query,
    async newDatabase() {
      const name = `team_${++made}`
      await query(urlOf('postgres'), `create database ${name}`)
      return urlOf(name)
    },
    async stop() {
      await crash()
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
