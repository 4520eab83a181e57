import { type UseMutationResult, useMutation } from '@tanstack/react-query'
import type { Answer, Approvals, BackendInfo, Connect, NewConversation } from '../engine/api/contract'
import type { Attachment } from '../transcript/events'
import { type Chat, useChat } from './chat'
import type { DraftFile } from './drafts'
import type { EngineClient } from './engine-client'
import { pinBackend } from './lists'

type Action<Input, Result = void> = UseMutationResult<Result, Error, Input>

const pathOf = (id: string): string => `/conversations/${encodeURIComponent(id)}`

/** How a message is sent: it starts a run, waits in the queue, or steers the live run. */
export type SendMode = 'prompts' | 'queue' | 'steers'

type Prompt = NewConversation & { id?: string; way?: SendMode; signal?: AbortSignal; queuesIfBusy?: boolean }

async function post(
  { client, justPrompted }: Chat,
  { id, way = 'prompts', signal, queuesIfBusy, ...prompt }: Prompt,
): Promise<string> {
  if (id === undefined) return (await client.request<{ id: string }>('POST', '/conversations', prompt, signal)).id
  if (way === 'prompts') justPrompted?.add(id)
  await client.request('POST', `${pathOf(id)}/${way}`, prompt).catch((error: Error) => {
    justPrompted?.delete(id)
    // A page that has just loaded does not yet know of a run.
    if (way !== 'prompts' || error.cause !== 'busy' || !queuesIfBusy) throw error
    return client.request('POST', `${pathOf(id)}/queue`, prompt)
  })
  return id
}

/** Resolves with the conversation's id. Without an id it starts a new conversation. */
export async function sendPrompt(chat: Chat, prompt: Prompt): Promise<string> {
  const id = await post(chat, prompt)
  // A backend that accepts a prompt is reachable again, so the queries that failed are retried.
  void chat.queries.refetchQueries({ predicate: (query) => query.state.status === 'error' })
  return id
}

type Change = Approvals & {
  paused?: boolean
  confirmsCwd?: boolean
  leavesOutPictures?: true
  backend?: string
}

export function useChange(id: string): Action<Change> {
  const { client } = useChat()
  return useMutation({ mutationFn: (change) => client.request('PATCH', pathOf(id), change) })
}

/** If this fails, the conversation stays unread until it is next looked at. */
export function markRead(client: EngineClient, id: string): void {
  client.request('PATCH', pathOf(id), { unread: false }).catch(() => {})
}

type QueueChange = {
  method: 'PATCH' | 'DELETE' | 'POST'
  key?: string
  body?: { text?: string; position?: number; editing?: boolean }
}

/** `POST` steers with the message. `DELETE` with no key empties the queue. */
export function useQueueChange(id: string): Action<QueueChange> {
  const { client } = useChat()
  return useMutation({
    mutationFn({ method, key, body }) {
      const path = [pathOf(id), 'queue', key && encodeURIComponent(key), method === 'POST' && 'steer']
      return client.request(method, path.filter(Boolean).join('/'), body)
    },
    // Changes are sent one at a time, so that a quick Cancel cannot overtake its Edit.
    scope: { id: `queue:${id}` },
  })
}

/** Forks before this exchange, counted from 1, and resolves with the new conversation's id. */
export async function fork(client: EngineClient, id: string, exchange: number): Promise<string> {
  return (await client.request<{ id: string }>('POST', `${pathOf(id)}/forks`, { exchange })).id
}

/** Reads an attachment or a large picture from a conversation's storage, as base64. */
export async function loadBlob(client: EngineClient, id: string, blobId: string): Promise<string> {
  return (await client.request<{ data: string }>('GET', `${pathOf(id)}/files/${encodeURIComponent(blobId)}`)).data
}

export async function loadFile(client: EngineClient, id: string, file: Attachment): Promise<DraftFile> {
  return { ...file, data: await loadBlob(client, id, file.id) }
}

export function useStop(id: string): Action<void> {
  const { client } = useChat()
  return useMutation({ mutationFn: () => client.request('POST', `${pathOf(id)}/stop`) })
}

/** `exchange` counts from 1. The action takes the id of the hook's report. */
export function useSkipHook(id: string, exchange: number): Action<string> {
  const { client } = useChat()
  return useMutation({
    mutationFn: (hook) => client.request('DELETE', `${pathOf(id)}/hooks/${hook}?exchange=${exchange}`),
  })
}

export function sendReply(client: EngineClient, id: string, askId: string, reply: Answer): Promise<void> {
  return client.request('POST', `${pathOf(id)}/asks/${encodeURIComponent(askId)}`, reply)
}

export function useRename(id: string): Action<string> {
  const { client } = useChat()
  return useMutation({ mutationFn: (title) => client.request('PATCH', pathOf(id), { title }) })
}

export function useConnect(): Action<(Connect | { id: string }) & { signal?: AbortSignal }, BackendInfo> {
  const chat = useChat()
  const { client, queries } = chat
  return useMutation({
    mutationFn: ({ signal, ...connect }) => client.request('PUT', '/backend', connect, signal),
    onSuccess: (info) => {
      pinBackend(chat, info)
      void queries.invalidateQueries({ queryKey: ['backend', info.id] })
    },
    // The cache would otherwise hold the token.
    gcTime: 0,
  })
}
