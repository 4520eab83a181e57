import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { withFrame } from '../../src/backends/backend'
import { reconcile } from '../../src/backends/docker-agent/reconcile'
import { createStreamDecoder } from '../../src/backends/docker-agent/stream-decoder'
import { History, parseFrame } from '../../src/backends/docker-agent/wire'
import { FORMAT, FORMAT_VERSION, toLines } from '../../src/engine/storage/log-format'
import { LineReader } from '../../src/engine/storage/log-lines'
import { logPath } from '../../src/engine/storage/paths'
import { serverOf } from '../backends/dialects'
import { connect, runOn } from '../support/adapters'
import { CAPTURES, capture, framesOf, STREAMS } from '../support/captures'
import { AGENT_URL, startEngine } from '../support/engine'
import { read } from '../support/outline'
import { replayAgent, sse } from '../support/wire'
import { digest } from './digest'
import { byteEdits, damage, edits, mutate } from './mutations'
import { fuzz, LONG_ENOUGH } from './settings'

const FILES = readdirSync(join(CAPTURES, 'docker-agent'))
const named = (suffix) => fc.constantFrom(...FILES.filter((name) => name.endsWith(suffix)))
const BUG = /Cannot read prop|is not a function|not iterable|call stack/
const HEADER = {
  format: FORMAT,
  version: FORMAT_VERSION,
  id: 'R',
  protocol: 'docker-agent',
  sessionId: 'R',
  backend: AGENT_URL,
  title: 'Fuzzed',
  updatedAt: 0,
  unauditedFrom: 0,
}

function isWellFormed(data) {
  try {
    return Boolean(parseFrame(data))
  } catch {
    return false
  }
}

/** A live run's entries. Only a malformed frame may throw, so those are left out and nothing is caught. */
function decode(name, changes = []) {
  const frames = framesOf(capture(name))
  const decoder = createStreamDecoder(frames.find(({ type }) => type === 'stream_started')?.session_id ?? 'R')
  const bodies = mutate(frames, changes).map((frame) => JSON.stringify(frame))
  return [
    { at: 0, type: 'prompt', text: 'Go.', from: 'user', cwd: '/' },
    ...bodies.filter(isWellFormed).flatMap((data, at) => [...withFrame({ data }, at, decoder.push({ data }, at))]),
    ...decoder.end(bodies.length),
  ]
}

/** A reader reports what it throws as a fault, so a bug in one shows in the fault's words. */
async function digestFile(bytes) {
  const { items, faults } = await read(bytes)
  expect(faults.filter(({ message }) => BUG.test(message))).toEqual([])
  return digest(items.filter(({ type }) => type !== 'fault' && type !== 'context'))
}

function readBack(records) {
  const reader = new LineReader()
  return toLines(records)
    .split('\n')
    .map((line) => reader.read(line))
}

const isEnded = ({ end }) => end !== undefined

test('a mutated live stream ends its exchanges, and its log reads back', LONG_ENOUGH, () =>
  fuzz(fc.tuple(named('.sse'), edits), async ([name, changes]) => {
    const entries = decode(name, changes)
    expect(digest(entries).every(isEnded)).toBe(true)
    expect(() => readBack(entries)).not.toThrow()
  }),
)

test('a mutated recording is read', LONG_ENOUGH, () =>
  fuzz(fc.tuple(named('.sse'), edits, byteEdits), async ([name, changes, harm]) => {
    await digestFile(damage(sse(mutate(framesOf(capture(name)), changes)), harm))
  }),
)

describe.each(['ag-ui', 'ai-sdk', 'openai'])('%s', (protocol) => {
  const recordings = STREAMS.filter((file) => file.startsWith(protocol)).map((file) => framesOf(capture(file)))
  const bodies = fc
    .tuple(fc.constantFrom(...recordings), edits)
    .map(([frames, changes]) => sse(mutate(frames, changes)))

  test('a mutated recording is read', LONG_ENOUGH, () =>
    fuzz(fc.tuple(bodies, byteEdits), async ([body, harm]) => {
      await digestFile(damage(body, harm))
      const exchanges = await digestFile(body)
      expect(exchanges.filter((it) => !isEnded(it) && it.asks.length === 0)).toEqual([])
    }),
  )

  test('a mutated live stream ends its run, its log reads back, and the next request can be made', LONG_ENOUGH, () =>
    fuzz(bodies, async (body) => {
      const { backend, posts, violations } = await connect(serverOf(protocol, body), protocol)
      const { log } = await runOn(backend)
      expect(log.at(-1).type).toBe('end')
      await runOn(backend, { log, text: 'Next.' })
      digest(log)
      expect(violations.filter((what) => BUG.test(what))).toEqual([])
      expect(() => readBack(log)).not.toThrow()
      expect(JSON.stringify(posts()[1].body.messages.at(-1))).toContain('Next.')
    }),
  )
})

test('a mutated history is read, and reconciled with the sound one', LONG_ENOUGH, () =>
  fuzz(fc.tuple(named('.history.json'), edits), async ([name, changes]) => {
    const sound = JSON.parse(capture(name))
    const history = { ...sound, messages: mutate(sound.messages ?? [], changes) }
    expect((await digestFile(JSON.stringify(history))).every(isEnded)).toBe(true)
    const parsed = History['~standard'].validate(history)
    if (parsed.issues) return
    const { events, exchanges } = await read(capture(name))
    digest([...events.slice(0, -1), ...reconcile(exchanges.at(-1), parsed.value.messages, 0), events.at(-1)])
  }),
)

test('random JSON is read as a document, a stream and a log', LONG_ENOUGH, () =>
  fuzz(fc.array(fc.jsonValue({ maxDepth: 3 })), async (values) => {
    await digestFile(JSON.stringify({ id: 'R', messages: values }))
    await digestFile(values.map((value) => `data: ${JSON.stringify(value)}\n\n`).join(''))
    await digestFile(toLines([HEADER, ...values]))
  }),
)

const logs = fc.tuple(named('.sse'), edits, byteEdits).map(([name, changes, harm]) => {
  const entries = decode(name).filter(({ type }) => type !== 'frame')
  return toLines([HEADER]) + damage(toLines(mutate(entries, changes)), harm).toString()
})

test('a mutated log is read as a file', LONG_ENOUGH, () =>
  fuzz(logs, async (log) => {
    await digestFile(log)
  }),
)

test('a mutated log opens in an engine, which only appends to it and leaves no run open', LONG_ENOUGH, () =>
  fuzz(logs, async (log) => {
    const {
      engine,
      client,
      log: stored,
      files,
    } = startEngine(replayAgent({}), { files: new Map([[logPath('R'), log]]) })
    const { entries } = await client.request('GET', '/conversations/R/entries')
    await engine.close()
    expect(digest(entries).slice(-1).every(isEnded)).toBe(true)
    expect(stored('R').startsWith(log)).toBe(true)
    files.clear()
  }),
)
