import { readFileSync } from 'node:fs'
import { join } from 'node:path'

export const CAPTURES = join(import.meta.dirname, '../captures')

/** A name with no folder is docker-agent's. */
export const capture = (name) => readFileSync(join(CAPTURES, name.includes('/') ? '' : 'docker-agent', name), 'utf8')

export const EXPECTED = JSON.parse(readFileSync(join(CAPTURES, 'expected.json'), 'utf8')).map((entry) => ({
  ...entry,
  name: entry.files.join(' + '),
  protocol: entry.files[0].split('/')[0],
}))

export const STREAMS = [...new Set(EXPECTED.flatMap(({ files }) => files))].filter((file) => file.endsWith('.sse'))

/** A payload as `expected.json` lists it. */
export const gist = (payload) => ({
  event: payload.hook_event_name,
  reason: payload.stop_reason ?? payload.error_type,
  response: payload.response,
})

export const parseData = (data) => (data === '[DONE]' ? data : JSON.parse(data))

export const framesOf = (recording) =>
  recording
    .split('\n\n')
    .filter(Boolean)
    .map((frame) => parseData(frame.slice('data: '.length)))
