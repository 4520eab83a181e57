import { readFileSync } from 'node:fs'
import * as v from 'valibot'
import { expect, test } from 'vitest'
import { HistoryWriter } from '../../src/backends/docker-agent/history'
import { planOf } from '../../src/backends/docker-agent/plan'
import { RunDecoder } from '../../src/backends/docker-agent/run-decoder'
import { History, parseFrame } from '../../src/backends/docker-agent/wire'

const capture = (name) => readFileSync(`test/captures/docker-agent/${name}`, 'utf8')
const plans = (events) =>
  events
    .filter(({ type }) => type === 'plan')
    .map(({ entries }) => entries.map(({ text, status }) => `${status}: ${text}`))

test('docker-agent’s todo list gives the same plans live and from history', () => {
  const live = []
  const decoder = new RunDecoder((event) => live.push(event))
  for (const [, data] of capture('coding.sse').matchAll(/^data: (.*)$/gm)) {
    const { frame, at } = parseFrame(data)
    if (frame) decoder.push(frame, at)
  }
  const { id, messages } = v.parse(History, JSON.parse(capture('coding.history.json')))
  expect(plans(live)).toEqual([
    ['pending: Fix the operator', 'pending: Check the file'],
    ['done: Fix the operator', 'pending: Check the file'],
  ])
  expect(plans(new HistoryWriter().exchanges(id, messages).events)).toEqual(plans(live))
})

test.each([
  ['list_todos', '{"todos":[{"description":"A","status":"in-progress"}]}', [{ text: 'A', status: 'active' }]],
  ['update_todos', 'The user rejected the tool call.', undefined],
  ['read_file', '{"todos":[{"description":"A","status":"pending"}]}', undefined],
])('the plan in %s’s %s', (tool, output, plan) => {
  expect(planOf(tool, output)).toEqual(plan)
})
