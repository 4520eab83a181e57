import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join, resolve, sep } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { digestOf, fieldsOf } from '../engine/audit/digest'
import type { AuditRecord } from '../engine/audit/record'
import { Catalog } from '../engine/storage/catalog'
import { isDeleted } from '../engine/storage/header'
import { type Header, toLines } from '../engine/storage/log-format'
import {
  draftLogPath,
  hookTranscriptPath,
  LOGS,
  logPath,
  partsFolder,
  RULES,
  snapshotsFolder,
} from '../engine/storage/paths'
import type { Store } from '../engine/storage/store'
import { dataFolder, lockDataFolder } from '../launcher/data-lock'
import { createFileAudit } from '../launcher/file-audit'
import { createFileStore } from '../launcher/file-store'
import { summaryOf } from '../launcher/given-backend'
import { tell, UsageError } from '../launcher/terminal'
import { sessionKey } from './engines/owned-backend'
import { emailIn, personId } from './people'
import { openFolderRecords } from './storage/folder-records'
import { openStorage } from './storage/open-storage'
import type { Lease, TeamStorage } from './storage/team-storage'
import { loadTeamConfig, type TeamConfig } from './team-config'

/** A server gives up a person's lease a minute after their last request. */
const WAIT_MS = 90_000

export type MoveOptions = { folder: string; person?: string; configPath?: string; dataDir?: string }
type Target = { config: TeamConfig; storage: TeamStorage }

async function leaseOf({ storage }: Target, person: string): Promise<Lease> {
  for (let waited = 0; waited < WAIT_MS; waited += 1000) {
    const found = await storage.acquire(person)
    if (found && 'lease' in found) return found.lease
    if (waited === 0) tell(`Waiting for ${person} to close Upshot on the team server.`)
    await sleep(1000)
  }
  throw new UsageError(`${person} is using the team server. Close its tabs or stop the server, and run this again.`)
}

/** The log goes in last and at once, so a move that is cut short leaves no half conversation. */
async function copyConversation(folder: string, id: string, lastLines: string, to: Store): Promise<void> {
  const from = createFileStore(folder)
  await to.remove(partsFolder(id))
  for (const name of await readdir(join(folder, partsFolder(id)), { recursive: true }).catch(() => [])) {
    const path = `${partsFolder(id)}/${name.replaceAll(sep, '/')}`
    // Snapshots are copies of the person's own repositories, which a team server has no use for.
    if (path.startsWith(`${snapshotsFolder(id)}/`)) continue
    const isWanted = path !== draftLogPath(id) && path !== hookTranscriptPath(id) && (await from.stamp(path))
    const bytes = isWanted ? await from.read(path) : undefined
    if (bytes) await to.write(path, bytes)
  }
  for await (const { text } of from.readText(logPath(id))) await to.append(draftLogPath(id), text)
  if (lastLines) await to.append(draftLogPath(id), `\n${lastLines}`)
  await to.move(draftLogPath(id), logPath(id))
  await to.sync(logPath(id))
}

async function copyAudit(folder: string, person: string, { audit }: Lease): Promise<void> {
  const from = createFileAudit(join(folder, 'audit.jsonl'))
  let damaged = 0
  for await (const lines of from.lines()) {
    const records = lines.map(({ text }) => fieldsOf(text)).filter(digestOf) as AuditRecord[]
    const known = await audit.has(records.map((record) => record.exchange_id))
    damaged += lines.length - records.length
    for (const record of records) if (!known.has(record.exchange_id)) await audit.append({ ...record, person })
  }
  for (const id of await from.blocked.all()) await audit.blocked.add(id)
  if (damaged > 0) tell(`upshot: warning: ${damaged} damaged lines of ${join(folder, 'audit.jsonl')} were left out.`)
}

/** A personal folder may know a backend by its address, where the team has a name for it. It gives the lines that say so. */
async function claimSession({ config, storage }: Target, person: string, header: Header): Promise<string> {
  const backend = config.backends
    .map(summaryOf)
    .find(({ id, address }) => id === header.backend || address === header.backend)
  if (!backend || isDeleted(header)) return ''
  const key = sessionKey(backend.address ? backend.id : `${backend.id} ${person}`, header.sessionId)
  const isOwn = (await storage.records.add({ kind: 'session', key, person, value: {} })) === person
  const session = isOwn ? {} : { needsSession: true, sessionId: crypto.randomUUID() }
  return isOwn && backend.id === header.backend
    ? ''
    : toLines([{ type: 'meta', set: { backend: backend.id, ...session } }])
}

async function movePerson(target: Target, folder: string, person: string): Promise<void> {
  const lease = await leaseOf(target, person)
  const [from, to] = [createFileStore(folder), lease.store]
  await target.storage.records.add({ kind: 'person', key: person, person, value: { lastSeenAt: Date.now() } })
  const headers = await new Catalog(from, { isOpen: () => false, onChange() {} }).all()
  let copied = 0
  for (const header of headers) {
    if (await to.stamp(logPath(header.id))) continue
    await copyConversation(folder, header.id, await claimSession(target, person, header), to)
    copied++
  }
  const rules = await from.read(RULES)
  if (rules && !(await to.stamp(RULES))) await to.write(RULES, rules)
  await copyAudit(folder, person, lease)
  await lease.release()
  process.stdout.write(`${person}: ${copied} copied, ${headers.length - copied} already there.\n`)
}

/** Copies a personal data folder, or a team server's, into the team's storage. */
export async function moveFolder({ folder: given, person: named, configPath, dataDir }: MoveOptions): Promise<void> {
  const [folder, person] = [resolve(given), emailIn(named)]
  const config = await loadTeamConfig(configPath)
  if (named !== undefined && !person) throw new UsageError(`--person takes an email address, not "${named}".`)
  if (!existsSync(join(folder, person ? LOGS : 'team')))
    throw new UsageError(
      !person && existsSync(join(folder, LOGS))
        ? `${folder} is a personal data folder. Say whose it is, with --person EMAIL.`
        : `${folder} is not ${person ? 'a personal' : "a team's"} data folder.`,
    )
  if (!config.team.database && !person && dataFolder(dataDir) === folder)
    throw new UsageError(`${config.path}: [team] names no "database" to move this folder into.`)
  const isSameFolder = !config.team.database && dataFolder(dataDir) === folder
  if (!isSameFolder) await lockDataFolder(folder, '')
  const { storage } = await openStorage(config.team, dataDir)
  await storage.join(() => 'http://127.0.0.1:0')
  try {
    if (person) return await movePerson({ config, storage }, folder, person)
    const records = await openFolderRecords(createFileStore(folder))
    for (const kind of ['session', 'token', 'login', 'share', 'setting', 'person'] as const)
      for (const record of await records.list(kind)) await storage.records.add(record)
    for (const { person: email } of await records.list('person'))
      await movePerson({ config, storage }, join(folder, 'people', personId(email)), email)
  } finally {
    await storage.close()
  }
}
