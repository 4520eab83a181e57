import { execFile } from 'node:child_process'
import { realpath } from 'node:fs/promises'
import { sep } from 'node:path'

const TIMEOUT_MS = 120_000

/** `mayFindNothing` is for a command that says so with the exit status 1. */
export type GitOptions = { cwd: string; input?: string; env?: Record<string, string>; mayFindNothing?: boolean }

/*
 * A file's name need not be valid UTF-8. So a "raw" name has one character for each byte, and keeps that form from git's
 * output to the file system call.
 */
export const toRaw = (text: string): string => Buffer.from(text).toString('latin1')
export const fromRaw = (raw: string): string => Buffer.from(raw, 'latin1').toString()
export const rawPath = (root: string, raw: string): Buffer => Buffer.from(`${toRaw(root)}/${raw}`, 'latin1')
/** Splits the output of a command that was given `-z`. */
export const rawFields = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1)

export const withSlashes = (path: string): string => path.replaceAll(sep, '/')

/** The launcher may have been started by a git hook, whose variables would lead to another repository or index. */
function environment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/.test(name))
  return { ...Object.fromEntries(kept), GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1' }
}

/** `input` is raw. A repository's file system monitor is a command, so it is turned off. */
export function git(args: readonly string[], { cwd, input = '', env, mayFindNothing }: GitOptions): Promise<Buffer> {
  const options = {
    cwd,
    env: { ...environment(), ...env },
    encoding: 'buffer',
    maxBuffer: Number.POSITIVE_INFINITY,
    timeout: TIMEOUT_MS,
    windowsHide: true,
  } as const
  return new Promise((resolve, reject) => {
    const child = execFile('git', ['-c', 'core.fsmonitor=', ...args], options, (error, stdout, stderr) => {
      if (!error || (mayFindNothing && error.code === 1)) return resolve(stdout)
      const said = error.killed ? 'it took too long' : stderr.toString().trim().split('\n').at(-1) || error.message
      reject(new Error(`git failed: ${said}`))
    })
    child.stdin?.on('error', () => {}).end(input, 'latin1')
  })
}

/** Empty if the command fails, as it does outside a repository and where git is not installed. */
export async function gitLine(args: readonly string[], cwd: string): Promise<string> {
  return (await git(args, { cwd }).catch(() => '')).toString().replace(/\r?\n$/, '')
}

export async function rootOf(folder: string): Promise<string | undefined> {
  const root = await gitLine(['rev-parse', '--show-toplevel'], folder)
  return root ? withSlashes(await realpath(root)) : undefined
}

/** A new repository has no commit, and a detached HEAD has no branch. */
export async function headOf(folder: string): Promise<{ commit: string; branch: string }> {
  const [commit, ref] = await Promise.all([
    gitLine(['rev-parse', '--quiet', '--verify', 'HEAD'], folder),
    gitLine(['symbolic-ref', '--quiet', 'HEAD'], folder),
  ])
  return { commit, branch: ref.replace(/^refs\/heads\//, '') }
}
