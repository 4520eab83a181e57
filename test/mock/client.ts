import { createMockAgent, type MockAgent, type MockAgentOptions } from '../../src/mock/docker-agent/server'
import type { Gate, Turn } from '../../src/mock/scenario'

export type Frame = { type: string; [field: string]: unknown }
export type Entry = { agent_name: string; implicit?: true; message: Record<string, unknown> }

export const PROMPT = 'Go.'

export const never: Gate = () => new Promise(() => {})

/** A mock that plays these turns for PROMPT, without waiting. */
export function mockOf(turns: readonly Turn[], options: MockAgentOptions = {}): MockAgent {
  return createMockAgent({ scenarios: [{ id: 'test', prompt: PROMPT, turns }], speed: Infinity, ...options })
}

export function request(mock: MockAgent, method: string, path: string, body?: unknown, init: RequestInit = {}) {
  const text = typeof body === 'string' ? body : JSON.stringify(body)
  return mock.fetch(new Request(`http://mock.test/api${path}`, { method, body: text, ...init }))
}

export async function openSession(mock: MockAgent, start: object = { title: 'A test' }) {
  const { id } = await (await request(mock, 'POST', '/sessions', start)).json()
  return sessionAt(mock, id)
}

export function sessionAt(mock: MockAgent, id: string) {
  const call = (method: string, path = '', body?: unknown, init?: RequestInit) =>
    request(mock, method, `/sessions/${id}${path}`, body, init)
  const post = (prompt = PROMPT, config = 'dev-team', init?: RequestInit) =>
    call('POST', `/agent/${config}`, { messages: [{ role: 'user', content: prompt }] }, init)
  const get = async (path = '') => (await call('GET', path)).json()
  return {
    id,
    call,
    get,
    post,
    run: async (...args: Parameters<typeof post>) => readRun(await post(...args)),
    history: async (): Promise<Entry[]> => (await get()).messages,
    resume: (confirmation: string, rest = {}) => call('POST', '/resume', { confirmation, ...rest }),
  }
}

export function readRun(response: Response) {
  if (!response.ok || !response.body) throw new Error(`The run was refused with ${response.status}.`)
  const reader = response.body.getReader()
  const decoder = new TextDecoder()
  const frames: Frame[] = []

  /** The mock writes one frame to a chunk. */
  async function next(): Promise<Frame | undefined> {
    const { value } = await reader.read()
    frames.push(...parseFrames(decoder.decode(value)))
    return value && frames.at(-1)
  }

  return {
    cancel: () => reader.cancel(),
    async until(type: string): Promise<Frame> {
      for (let frame = await next(); frame; frame = await next()) if (frame.type === type) return frame
      throw new Error(`The run ended with no ${type}.`)
    },
    /** Reads to the end of the body, and returns every frame of the run. */
    async all(onFrame?: (frame: Frame) => unknown): Promise<Frame[]> {
      for (let frame = await next(); frame; frame = await next()) await onFrame?.(frame)
      return frames
    },
  }
}

export function parseFrames(text: string): Frame[] {
  return text
    .split('\n\n')
    .filter(Boolean)
    .map((frame) => JSON.parse(frame.slice('data: '.length)))
}

export const ofType = (frames: Frame[], type: string) => frames.filter((frame) => frame.type === type)

export const deltas = (frames: Frame[]) => ofType(frames, 'agent_choice').map((frame) => frame.content)

export const contents = (history: Entry[]) => history.map((entry) => entry.message.content)
