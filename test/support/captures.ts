import { readFileSync } from 'node:fs'
import { join } from 'node:path'

export const CAPTURES = join(import.meta.dirname, '../captures')

export const capture = (name) => readFileSync(join(CAPTURES, 'docker-agent', name), 'utf8')

export const EXPECTED = JSON.parse(readFileSync(join(CAPTURES, 'expected.json'), 'utf8')).map((entry) => ({
  ...entry,
  name: entry.files.map((file) => file.split('/').at(-1)).join(' + '),
}))

/** A payload as `expected.json` lists it. */
export const gist = (payload) => ({
  event: payload.hook_event_name,
  reason: payload.stop_reason ?? payload.error_type,
  response: payload.response,
})

export const framesOf = (recording) =>
  recording
    .split('\n\n')
    .filter(Boolean)
    .map((frame) => JSON.parse(frame.slice('data: '.length)))
