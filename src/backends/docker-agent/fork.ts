import { sameButForHidden } from '../secrets'
import type { Api } from './api'
import { buildTree, isPrompt, textOf } from './history-tree'
import type { Entry } from './wire'

/**
 * The position of the first stored prompt after all of `earlier`, or -1. The prompt that the person forks at is not
 * looked for: the server may never have got it, and a later prompt may have the same words.
 */
function cutAfter(entries: readonly Entry[], earlier: readonly string[]): number {
  let from = 0
  for (const text of earlier) {
    const found = entries.findIndex(
      (entry, index) => index >= from && isPrompt(entry) && sameButForHidden(textOf(entry).trim(), text.trim()),
    )
    if (found >= 0) from = found + 1
  }
  return entries.findIndex((entry, index) => index >= from && isPrompt(entry))
}

/** The server counts every entry of the role `user`, also the hidden ones that open a sub-agent's session. */
function forkBefore(api: Api, sessionId: string, entries: readonly Entry[], cut: number): Promise<{ id: string }> {
  return api.fork(sessionId, entries.slice(0, cut).filter(({ message }) => message.role === 'user').length)
}

/** The server forks only before a prompt. So this forks before the last one, and copies the root's messages from there. */
async function copyWhole(api: Api, sessionId: string): Promise<{ id: string }> {
  const { history, rawMessages } = await api.historyWithRaw(sessionId)
  const { messages, title, working_dir: cwd } = history
  const last = buildTree(messages).at(-1)
  if (!last?.prompt) return api.create(title, cwd || undefined)
  const fork = await forkBefore(api, sessionId, messages, messages.indexOf(last.prompt))
  const turns = last.root.turns.flatMap(({ entry, calls }) => [entry, ...calls.flatMap(({ result }) => result ?? [])])
  for (const entry of [last.prompt, ...turns])
    await api.tell(fork.id, 'messages', { message: rawMessages[messages.indexOf(entry)] })
  return fork
}

/** A fork starts with the sum of every turn's tokens as its context size, which would get it compacted at once. */
async function correctTokens(api: Api, forkId: string, kept: readonly Entry[]): Promise<void> {
  const usage = kept.findLast(({ message }) => message.usage)?.message.usage
  if (!usage) return
  await api.tell(forkId, 'tokens', {
    input_tokens: (usage.input_tokens ?? 0) + (usage.cached_input_tokens ?? 0) + (usage.cached_write_tokens ?? 0),
    output_tokens: usage.output_tokens ?? 0,
    cost: kept.reduce((sum, { message }) => sum + (message.cost ?? 0), 0),
  })
}

/** Makes a session that holds the exchanges of the `earlier` prompts, and nothing later. */
export async function forkSession(api: Api, sessionId: string, earlier: readonly string[]): Promise<{ id: string }> {
  const { messages } = await api.history(sessionId)
  const cut = cutAfter(messages, earlier)
  const { id } = await (cut < 0 ? copyWhole(api, sessionId) : forkBefore(api, sessionId, messages, cut))
  await correctTokens(api, id, cut < 0 ? messages : messages.slice(0, cut))
  return { id }
}
