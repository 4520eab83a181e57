import type { AgentEvent } from '../../transcript/events'
import { toArray } from '../../transcript/list'
import { EMPTY_TRANSCRIPT, type Exchange } from '../../transcript/model'
import { reduce } from '../../transcript/reduce'
import { sentText } from '../../transcript/sent-text'
import { ApiError } from '../api/api-error'
import { canFork } from '../connections/connections'
import { connectionOf, requireCanPrompt } from '../conversation/backend-of'
import type { Conversation } from '../conversation/conversation'
import type { ConversationLog } from '../conversation/conversation-log'
import { readEntries } from '../conversation/entries'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import { readHistoryRecords } from '../conversation/stored-history'
import { forkTitle } from '../storage/header'
import { LogBuilder } from '../storage/log-builder'
import type { Header } from '../storage/log-format'
import { blobPath, partsFolder, secretsPath } from '../storage/paths'
import { blobsOf } from '../storage/pictures'
import { headerForNew } from './create'

/** The position of the prompt that begins the exchange at `index`. */
function cutAt({ events }: ConversationLog, index: number): number {
  let transcript = EMPTY_TRANSCRIPT
  const cut = events.findIndex((event) => (transcript = reduce(transcript, event)).size > index)
  if (events[cut]?.type !== 'prompt')
    throw new ApiError(404, 'not_found', `This conversation has no prompt ${index + 1}.`)
  return cut
}

/** The prompts that the backend was seen to take before the exchange at `index`. */
function promptsBefore(exchanges: readonly Exchange[], index: number): string[] {
  return exchanges
    .slice(0, index)
    .flatMap(({ prompt, sessions, notes }) =>
      prompt && sessions.size > 0
        ? [sentText(prompt), ...notes.flatMap((note) => (note.kind === 'steer' ? note.text : []))]
        : [],
    )
}

/** Every event keeps its position, since the frames and the history are placed by it. */
async function copyPast(
  { store }: Services,
  { log, vault }: Conversation,
  header: Header,
  index: number,
): Promise<void> {
  const cut = cutAt(log, index)
  const builder = await LogBuilder.begin(store, header.id, JSON.stringify(header))
  for await (const batch of readEntries(log)) {
    for (const { position, entry } of batch)
      if (position < cut) builder.add(entry.type === 'prompt' ? { ...entry, key: undefined } : entry)
    await builder.drain()
    if ((batch.at(-1)?.position ?? 0) >= cut) break
  }
  // A verdict can come after the next prompt, so each is written again as it finally stood.
  const { at } = log.events[cut] as AgentEvent
  for (const { hooks, index: own } of toArray(log.transcript).slice(0, index))
    for (const report of hooks) builder.add({ at, type: 'hook', ago: index - 1 - own, report })
  for (const record of await readHistoryRecords(log)) if (record.upTo <= cut) builder.add(record)
  // A blob that is missing in the original, as after the import of a lone log, is missing in the fork too.
  for (const blob of log.events.slice(0, cut).flatMap(blobsOf))
    if (await store.stamp(blobPath(log.header.id, blob)))
      await store.copy(blobPath(log.header.id, blob), blobPath(header.id, blob))
  const secrets = vault.forFork()
  if (secrets) await store.write(secretsPath(header.id), secrets)
  await builder.finish()
  await builder.commit()
}

/** A new conversation with all that came before the exchange at `index`. The original is not touched. */
export async function forkConversation(
  services: Services,
  registry: Registry,
  source: Conversation,
  index: number,
): Promise<Conversation> {
  const connection = await connectionOf(source)
  const { backend } = connection
  const { id, sessionId, agent, cwd, unconfirmedCwd, settings } = source.header
  requireCanPrompt({ ...source.header, isSessionLost: index > 0 && source.header.isSessionLost }, backend)
  if (index > 0 && !canFork(backend)) throw new ApiError(409, 'cannot_fork', 'This backend cannot fork a conversation.')
  await source.log.flush()
  const cut = cutAt(source.log, index)
  const untrustedUpTo = source.header.untrustedUpTo && Math.min(source.header.untrustedUpTo, cut)
  const title = forkTitle(source.header.title, registry.catalog.known())
  const prompts = promptsBefore(toArray(source.log.transcript), index)
  const session = await (index === 0 ? backend.create?.({ title, cwd }) : backend.fork?.(sessionId, prompts, cwd))
  const base = await headerForNew(services, registry, connection, { id: session?.id ?? services.newId(), title, cwd })
  const header = { ...base, agent, unconfirmedCwd, settings, untrustedUpTo, forkOf: { id, exchange: index + 1 } }
  return registry.addStored(header.id, () =>
    copyPast(services, source, header, index).catch(async (error: unknown) => {
      await services.store.remove(partsFolder(header.id)).catch(() => {})
      throw error
    }),
  )
}
