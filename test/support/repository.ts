import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'

export function git(cwd, ...args) {
  const settings = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgSign=false']
  return execFileSync('git', [...settings, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' })
}

export function writeFiles(folder, files = {}) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true })
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content)
    fs.writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content))
  }
}

/** Commits these files, and whatever else the folder holds, on the branch `main`. */
export function makeRepository(folder, files) {
  writeFiles(folder, files)
  git(folder, 'init', '-q', '-b', 'main')
  git(folder, 'add', '.')
  git(folder, 'commit', '-q', '--allow-empty', '-m', 'Start')
}

/** Every file and link below a folder, with its bytes and permissions. */
export function contentsOf(folder, skipped = '.git') {
  const found = {}
  function walk(path, shown) {
    for (const name of fs.readdirSync(path, 'buffer')) {
      const [inner, key] = [Buffer.concat([path, Buffer.from('/'), name]), shown + name.toString('latin1')]
      const stats = fs.lstatSync(inner)
      if (key === skipped) continue
      if (stats.isDirectory()) walk(inner, `${key}/`)
      else if (stats.isSymbolicLink()) found[key] = `-> ${fs.readlinkSync(inner)}`
      else found[key] = `${stats.mode.toString(8)} ${stats.size > 1e6 ? stats.size : fs.readFileSync(inner, 'latin1')}`
    }
  }
  walk(Buffer.from(folder), '')
  return found
}
