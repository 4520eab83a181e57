import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { freePort } from '../../scripts/postgres.mjs'

const DEPLOY = join(import.meta.dirname, '../../deploy')
const STATIC_BUILD = join(import.meta.dirname, '../../dist/static')

export const LOGIN = { username: 'team', password: 'only-for-this-test' }

function findNginx() {
  const found = ['nginx', '/usr/sbin/nginx'].find((command) => spawnSync(command, ['-v']).status === 0)
  if (!found) throw new Error('These tests need nginx on PATH or in /usr/sbin. On Debian: apt-get install nginx-light')
  return found
}

function writeCertificate(folder) {
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -keyout key.pem -out cert.pem'
  const names = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1']
  execFileSync('openssl', [...request.split(' '), ...names], { cwd: folder, stdio: 'pipe' })
  return readFileSync(join(folder, 'cert.pem'))
}

function adaptShipped(name, substitutions) {
  return Object.entries(substitutions).reduce(
    (text, [from, to]) => {
      if (!text.includes(from)) throw new Error(`deploy/${name} no longer has ${from}`)
      return text.replaceAll(from, to)
    },
    readFileSync(join(DEPLOY, name), 'utf8'),
  )
}

/** One process, so that it keeps this user's rights. It compresses everything and takes any body, as a host might. */
const mainConfig = (folder) => `
daemon off;
master_process off;
pid ${folder}/nginx.pid;
error_log stderr;
events {}
http {
  access_log off;
  ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${folder}/${kind};`).join('\n')}
  types { text/html html; text/css css; text/javascript js; image/svg+xml svg; }
  client_max_body_size 0;
  gzip on;
  gzip_types *;
  include ${folder}/upshot.conf;
}`

/** Runs deploy/nginx.conf on loopback in front of `agentUrl`, with only its paths, names and ports changed. */
export function startNginx(agentUrl, agentToken?) {
  return runShipped('nginx.conf', { 'http://127.0.0.1:8080': agentUrl, '/srv/upshot': STATIC_BUILD }, agentToken)
}

export function startTeamNginx(serverUrl) {
  return runShipped('nginx-team.conf', { 'upshot:4870': new URL(serverUrl).host })
}

async function runShipped(shipped, substitutions, agentToken?) {
  const command = findNginx()
  if (!existsSync(STATIC_BUILD)) throw new Error('These tests need dist/static. Run: npm run build')
  const folder = mkdtempSync(join(tmpdir(), 'upshot-nginx-'))
  const write = (name, text) => writeFileSync(join(folder, name), text)
  const host = `127.0.0.1:${await freePort()}`
  const certificate = writeCertificate(folder)
  write('htpasswd', `${LOGIN.username}:{PLAIN}${LOGIN.password}\n`)
  if (agentToken) write('agent-token.conf', `set $upshot_authorization "Bearer ${agentToken}";\n`)
  write('nginx.conf', mainConfig(folder))
  write(
    'upshot.conf',
    adaptShipped(shipped, {
      ...substitutions,
      'listen 443': `listen ${host}`,
      'server_name upshot.example.com': 'server_name 127.0.0.1',
      ...(shipped === 'nginx.conf' && { 'upshot.example.com': host }),
      '/etc/nginx/upshot': folder,
    }),
  )

  const child = spawn(command, ['-p', folder, '-c', 'nginx.conf'], { stdio: ['ignore', 'ignore', 'pipe'] })
  const closed = once(child, 'close')
  let stderr = ''
  child.stderr.on('data', (data) => {
    stderr += data
  })
  async function stop() {
    child.kill()
    await closed
    rmSync(folder, { recursive: true })
  }
  // nginx writes its pid once it is listening.
  while (!existsSync(join(folder, 'nginx.pid'))) {
    if (child.exitCode !== null) {
      await stop()
      throw new Error(`nginx did not start: ${stderr}`)
    }
    await sleep(20)
  }
  return { url: `https://${host}`, host, certificate, stop }
}
