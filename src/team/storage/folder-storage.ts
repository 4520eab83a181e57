import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { AuditReader, AuditStore } from '../../engine/audit/store'
import { createFileAudit } from '../../launcher/file-audit'
import { createFileStore } from '../../launcher/file-store'
import { personId } from '../people'
import { openFolderRecords } from './folder-records'
import type { Records, TeamStorage } from './team-storage'

/** A line of the team's audit is numbered by its person's number times this, plus its line in their own audit. */
const LINES_PER_PERSON = 2 ** 32

function joinAudits(records: Records, auditOf: (person: string) => AuditStore): AuditReader {
  /** It only grows, so that a person keeps their number while a page of Insights is gathered. */
  const numbered: string[] = []
  async function people(): Promise<string[]> {
    const all = (await records.list('person')).map(({ person }) => person)
    numbered.push(...all.filter((person) => !numbered.includes(person)))
    return all
  }
  return {
    async *entries() {
      for (const person of await people()) {
        const first = numbered.indexOf(person) * LINES_PER_PERSON
        for await (const batch of auditOf(person).entries())
          yield batch.map((it) => ({ ...it, line: first + it.line, digest: it.digest && { ...it.digest, person } }))
      }
    },
    async *lines() {
      for (const person of await people()) yield* auditOf(person).lines()
    },
    textAt: (place) => auditOf(numbered[Math.floor(place.line / LINES_PER_PERSON)] ?? '').textAt(place),
    blocked: {
      async all() {
        const ids = new Set<string>()
        for (const person of await people()) for (const id of await auditOf(person).blocked.all()) ids.add(id)
        return ids
      },
    },
  }
}

/** For one process, which must hold the folder's lock. Each person's folder is laid out as a personal data folder is. */
export async function openFolderStorage(root: string, requireHeld: () => void): Promise<TeamStorage> {
  const top = createFileStore(root, requireHeld)
  const records = await openFolderRecords(top)
  const folderOf = (person: string): string => join(root, 'people', personId(person))
  /** An audit keeps its own index, so each person has one object for it. */
  const open = new Map<string, { audit: AuditStore; erasure: AbortController; beforeWrite: () => void }>()
  let isDraining = false
  function openFor(person: string): NonNullable<ReturnType<typeof open.get>> {
    const erasure = new AbortController()
    function beforeWrite(): void {
      erasure.signal.throwIfAborted()
      requireHeld()
    }
    const own = open.get(person) ?? {
      audit: createFileAudit(join(folderOf(person), 'audit.jsonl'), beforeWrite),
      erasure,
      beforeWrite,
    }
    open.set(person, own)
    return own
  }

  return {
    records,
    async acquire(person) {
      if (isDraining) return undefined
      const { audit, erasure, beforeWrite } = openFor(person)
      return {
        lease: {
          store: createFileStore(folderOf(person), beforeWrite),
          audit,
          lost: erasure.signal,
          async release() {},
        },
      }
    },
    orphans: async () => [],
    readerOf: (person) => createFileStore(folderOf(person)),
    teamAudit: joinAudits(records, (person) => openFor(person).audit),
    async bytesOf(person) {
      const folder = folderOf(person)
      const names = await readdir(folder, { recursive: true }).catch(() => [])
      const files = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => undefined)))
      return files.reduce((sum, file) => sum + (file?.isFile() ? file.size : 0), 0)
    },
    async erase(person) {
      open.get(person)?.erasure.abort()
      for (const kind of ['login', 'token', 'share', 'session'] as const)
        for (const { key } of await records.list(kind, person)) await records.remove(kind, key)
      await top.remove(`people/${personId(person)}`)
      // This goes last, so that an erasure that was cut short can be seen and repeated.
      await records.remove('person', person)
      open.delete(person)
    },
    async join() {},
    drain() {
      isDraining = true
    },
    isOwnSecret: () => false,
    isAlive: () => false,
    isReady: () => true,
    async close() {},
  }
}
