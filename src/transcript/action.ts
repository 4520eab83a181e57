import type { CallKind } from './events'
import { parseJson } from './limits'

/** The kinds of call that mean the same on every backend. */
export type Family = 'shell' | 'read' | 'edit' | 'fetch'

/** What a call would do, in terms that no backend owns. Approval rules and hooks both read it. */
export type Action = {
  tool: string
  family?: Family
  args: Record<string, unknown>
  /** The agent left out or cut part of the call, or Upshot masked a secret in it. */
  isPartial: boolean
  /** A command line, or the words of a command that runs without a shell. */
  command?: string | string[]
  /** The files that it reads or edits, or the folder that its command runs in. */
  paths: string[]
  urls: string[]
  /** It also reads or removes whatever is inside its paths. */
  isRecursive: boolean
}

const words = (text: string): Set<string> => new Set(text.split(' '))

/* Names are compared in lower case and without underscores, so `ReadFile` is `read_file`. */
const SHELLS = words(
  'shell bash terminal runshellcommand runcommand executecommand execcommand shellcommand localshell runterminalcmd runbackgroundjob',
)
const LISTINGS = words('ls listdirectory listdir directorytree glob')
const SEARCHES = words('grep grepsearch searchfilescontent searchfilecontent')
const READERS = words('read readfile readtextfile readmultiplefiles readmanyfiles readmediafile')
const EDITORS = words(
  'edit multiedit write editfile writefile strreplacefile replace applypatch notebookedit createdirectory removedirectory deletefile movefile',
)
const FETCHERS = words('fetch webfetch fetchurl')
const BY_KIND: Partial<Record<CallKind, Family>> = {
  execute: 'shell',
  read: 'read',
  edit: 'edit',
  delete: 'edit',
  fetch: 'fetch',
}

const PATH_KEY = /paths?$|^(file|filename|dir|directory|source|destination)s?$/i
const FOLDER_KEY = /^(cwd|workdir|directory|dir_path|working_?dir(ectory)?)$/i
/** `./...` is how Go names all packages. */
const CUT_SHORT = /(…|(?<![/.])\.\.\.|[[(]truncated[\])])\s*$/i

const plainName = (tool: string): string => tool.toLowerCase().replaceAll('_', '')

export function familyOfName(tool: string): Family | undefined {
  const name = plainName(tool)
  if (SHELLS.has(name)) return 'shell'
  if (READERS.has(name) || LISTINGS.has(name) || SEARCHES.has(name)) return 'read'
  if (EDITORS.has(name)) return 'edit'
  return FETCHERS.has(name) ? 'fetch' : undefined
}

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value = parseJson(text || '{}')
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? { ...value } : undefined
  } catch {
    return undefined
  }
}

/** The texts under every key that matches, at any depth. */
function textsUnder(pattern: RegExp, value: unknown, key = ''): string[] {
  if (typeof value === 'string') return value && pattern.test(key) ? [value] : []
  if (Array.isArray(value)) return value.flatMap((item) => textsUnder(pattern, item, key))
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([name, item]) => textsUnder(pattern, item, name))
}

/** A call with two different commands has none, since only the agent knows which of them it runs. */
function commandIn({ command, cmd }: Action['args']): Action['command'] {
  if (command !== undefined && cmd !== undefined && command !== cmd) return undefined
  const given = command ?? cmd
  if (typeof given === 'string') return given
  return Array.isArray(given) && given.every((word) => typeof word === 'string') ? given : undefined
}

function pathsIn(args: Action['args'], family: Family | undefined, name: string): string[] {
  if (family === 'shell') return textsUnder(FOLDER_KEY, args)
  const paths = textsUnder(PATH_KEY, args)
  if (!LISTINGS.has(name) && !SEARCHES.has(name)) return paths
  // A listing's pattern can itself lead out of the folder.
  const patterns = LISTINGS.has(name) ? textsUnder(/^pattern$/, args).filter((it) => /^[/~]|\.\./.test(it)) : []
  return [...(paths.length > 0 ? paths : ['.']), ...patterns]
}

export function actionOf(call: { name: string; kind?: CallKind; args: string; isPartial?: boolean }): Action {
  const name = plainName(call.name)
  const family = familyOfName(call.name) ?? (call.kind && BY_KIND[call.kind])
  const parsed = objectIn(call.args)
  const args = parsed ?? {}
  const command = family === 'shell' ? commandIn(args) : undefined
  const paths = [...new Set(pathsIn(args, family, name))]
  const urls = textsUnder(/^ur[li]s?$/i, args)
  const isMasked = [command ?? [], paths, urls].flat().some((text) => text.includes('[hidden]'))
  const isCut = CUT_SHORT.test([command ?? []].flat().at(-1)?.slice(-40) ?? '')
  return {
    tool: call.name,
    family,
    args,
    isPartial: Boolean(call.isPartial) || !parsed || isMasked || isCut,
    command,
    paths,
    urls,
    isRecursive: SEARCHES.has(name) || name === 'removedirectory' || paths.some((path) => path.includes('*')),
  }
}
