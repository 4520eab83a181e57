import { type Chat, createChat } from '../../chat/chat'
import type { Entries } from '../../engine/api/contract'
import { createMemoryAudit } from '../../engine/audit/memory-audit'
import { scriptedConnection } from '../../engine/connections/scripted-connection'
import { createEngine } from '../../engine/engine'
import { createMemoryStore } from '../../engine/storage/memory-store'
import { type Clock, systemClock } from '../../mock/clock'
import { createMock } from '../../mock/create-mock'
import { randomId } from '../../mock/random-id'
import { SUGGESTIONS } from '../../mock/scenarios/catalog'
import type { HandsOn, Opening } from './stories'
import { openStoryProject, STORY_FOLDER } from './story-project'

const POLL_MS = 20

export type Sandbox = { chat: Chat; path: string; close: () => Promise<void> }

/** Plays a story's openings without waiting, and then lets the agent work at its usual pace. */
export async function openSandbox({ conversations, hasProject }: HandsOn): Promise<Sandbox> {
  let ready = false
  const clock: Clock = {
    now: Date.now,
    sleep: async (ms, signal) => (ready ? systemClock.sleep(ms, signal) : undefined),
  }
  const scripted = scriptedConnection(createMock('docker-agent', { clock }), Date.now, SUGGESTIONS)
  const project = hasProject ? openStoryProject(scripted) : undefined
  const engine = createEngine({
    store: createMemoryStore(),
    audit: createMemoryAudit(),
    connections: [project?.connection ?? scripted],
    workspace: project?.workspace,
    openBackend: () => Promise.reject(new Error('a story reaches no server')),
    now: Date.now,
    newId: randomId,
    host: { keepsRuns: true, canConnect: false, cwd: '' },
  })
  const chat = createChat((url, init) => engine.fetch(new Request(`http://story${url}`, init)))
  const { client } = chat

  async function play({ prompts, queued = [], files }: Opening): Promise<string> {
    const { id } = await client.request<{ id: string }>('POST', '/conversations', {
      text: prompts[0],
      agent: 'dev-team',
      cwd: project && STORY_FOLDER,
      files,
    })
    const path = `/conversations/${id}`
    const rests = async (): Promise<number> =>
      (await client.request<Entries>('GET', `${path}/entries`)).entries.filter(
        ({ type }) => type === 'end' || type === 'ask',
      ).length
    for (const [index, text] of prompts.entries()) {
      if (index > 0) await client.request('POST', `${path}/prompts`, { text })
      while ((await rests()) <= index) await new Promise((resolve) => setTimeout(resolve, POLL_MS))
    }
    for (const text of queued) await client.request('POST', `${path}/queue`, { text })
    return id
  }

  const [first] = await Promise.all(conversations.map(play))
  ready = true
  return { chat, path: `/c/${first}`, close: () => engine.close() }
}
