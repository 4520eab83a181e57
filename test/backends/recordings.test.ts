import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readEvents } from '../../src/backends/event-stream'
import { capture, framesOf, parseData, STREAMS } from '../support/captures'
import { fold, outline, payloadsOf, read } from '../support/outline'
import { R, sse } from '../support/wire'

test.each([
  ['coding', 'create_todos:ok "The operator is wrong." edit_file:ok update_todos:ok shell:error => final "Fixed'],
  ['reject', '"Deleting them now." shell:rejected => final'],
  ['two-approvals', 'shell:rejected shell:ok => final'],
  ['subagent', '"I will delegate this." transfer_task:ok["Reading." read_file:ok "The date is Friday."] => final'],
  [
    'nested',
    'transfer_task:ok[shell:ok "Passing it on." transfer_task:ok[read_file:ok "Friday is right."] "Friday, says the checker."] => final',
  ],
  ['parallel-refused', 'transfer_task:error transfer_task:ok["Fridays are for shipping."] => final'],
  [
    'parallel-subagents',
    'transfer_task:ok["Reading the notes now." read_file:ok "That is what came back."] transfer_task:ok["The date is Friday."] => final',
  ],
  ['skill', 'run_skill:ok[read_file:ok "The notes look fine."] => final'],
  ['handoff', '"Passing you to billing." handoff:ok => final'],
  ['forced-handoff', '"Facts: ship, Friday." => final'],
  ['no-finish-reason', '"First try." => final "Second try."'],
  ['limit-decline', 'think:ok think:ok => stand-in "Still thinking."'],
])('%s has the same tree live and from history', async (name, start) => {
  const [live, history] = await Promise.all([read(capture(`${name}.sse`)), read(capture(`${name}.history.json`))])
  expect(outline(live.exchanges[0]).slice(0, start.length)).toBe(start)
  expect(history.exchanges.map(outline)).toEqual(live.exchanges.map(outline))
  const spent = ({ exchanges }) => payloadsOf(exchanges).map(({ usage, cost, agent }) => ({ usage, cost, agent }))
  expect(spent(history)).toEqual(spent(live))
})

test.each([
  [
    'background.history.json',
    'run_background_agent:ok["Fridays are for shipping."] shell:ok => final "The writer is on it."',
  ],
  ['subagent-fails.sse', 'transfer_task:error[(notice)] => final "The writer failed, so here is mine: ship it."'],
  ['fallback.sse', '(notice) => final "The spare model answers."'],
  ['compaction.sse', '"Reading." read_file:ok (compaction) => final "Still Friday."'],
])('%s', async (file, expected) => {
  expect((await read(capture(file))).exchanges.map(outline)).toEqual([expected])
})

test.each(STREAMS.filter((file) => file.startsWith('docker-agent')))(
  'no ask of %s stays open once the stream has gone on',
  async (file) => {
    const { events } = await read(capture(file))
    expect(fold(events.slice(0, -1)).flatMap(({ asks }) => asks)).toEqual([])
  },
)

const WIDE = sse(R.open('żółw'), R.says('żółw 港 🐙'), R.stopped())
const split = (bytes, cuts) =>
  [0, ...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b)].map((start, index, all) =>
    bytes.subarray(start, all[index + 1]),
  )
const anySplit = fc
  .tuple(
    fc.constantFrom(WIDE, WIDE, ...STREAMS.map(capture)),
    fc.constantFrom('\n', '\r\n', '\r'),
    fc.array(fc.nat(), { maxLength: 400, size: 'max' }),
  )
  .map(([recording, ending, cuts]) => ({
    recording,
    pieces: split(new TextEncoder().encode(recording.replaceAll('\n', ending)), cuts),
  }))

test('any byte split of a file gives the same transcript', async () => {
  await fc.assert(
    fc.asyncProperty(anySplit, async ({ recording, pieces }) => {
      expect(await read(...pieces)).toEqual(await read(recording))
    }),
    { seed: 9, numRuns: 200 },
  )
})

test('any byte split of a live body gives the same frames', async () => {
  await fc.assert(
    fc.asyncProperty(anySplit, async ({ recording, pieces }) => {
      const frames = []
      for await (const read of readEvents(ReadableStream.from(pieces), new AbortController().signal))
        frames.push(...read.map(({ data }) => parseData(data)))
      expect(frames).toEqual(framesOf(recording))
    }),
    { seed: 9, numRuns: 200 },
  )
})

test.each(['subagent', 'nested', 'parallel-subagents', 'skill', 'background'])(
  "%s cut at any point never makes a child's text the answer",
  async (name) => {
    const history = JSON.parse(capture(`${name}.history.json`))
    const frames = name === 'background' ? [] : framesOf(capture(`${name}.sse`))
    const [whole] = (await read(JSON.stringify(history))).exchanges
    const rootTexts = whole.sessions
      .get(whole.rootId)
      .steps.chunks.flat()
      .map(({ text }) => text)
    const files = [
      ...history.messages.map((_, length) =>
        JSON.stringify({ ...history, messages: history.messages.slice(0, length) }),
      ),
      ...frames.map((_, length) => sse(frames.slice(0, length))),
    ]
    for (const file of files) {
      for (const { response } of payloadsOf((await read(file)).exchanges)) {
        expect(rootTexts.filter((text) => text.startsWith(response))).not.toEqual([])
      }
    }
  },
)
