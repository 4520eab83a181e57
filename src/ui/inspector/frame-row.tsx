import type { ReactElement } from 'react'
import type { AgentEvent } from '../../transcript/events'
import { firstWords } from '../format'
import { Output } from '../tools/output'
import { excerptOf } from './excerpt'
import type { Row } from './trace'

/** The fields that say most about an event, in the order in which to look for them. */
const TELLING = [
  'delta',
  'text',
  'reason',
  'outcome',
  'name',
  'argsDelta',
  'agent',
  'message',
  'kind',
  'summary',
  'callId',
]

function gistOf(event: AgentEvent): string {
  if (event.type === 'ask') return event.ask.kind
  if (event.type === 'hook') return `${event.report.name} ${event.report.status}`
  if (event.type === 'reply') return event.reply.decision
  const fields: Record<string, unknown> = event
  const value = TELLING.map((key) => fields[key]).find((it) => typeof it === 'string' && it !== '')
  return typeof value === 'string' ? firstWords(value) : ''
}

function pretty(json: string): string {
  try {
    return JSON.stringify(JSON.parse(json), null, 2)
  } catch {
    return json
  }
}

type Props = { row: Row; deciding: boolean; open: boolean; onToggle: () => void }

export function FrameRow({ row: { data, type, events, merged }, deciding, open, onToggle }: Props): ReactElement {
  return (
    <div className={`border-b border-line ${deciding ? 'bg-wash' : ''}`}>
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="grid w-full grid-cols-2 gap-2 px-4 py-1.5 text-start text-xs -outline-offset-2 hover:bg-line/40"
      >
        <span className="*:block *:truncate">
          {data === undefined ? (
            <span className="text-soft italic">No frame</span>
          ) : (
            <>
              <code className={events.length > 0 || merged ? 'font-medium' : 'text-soft'}>{type}</code>
              <code className="text-soft">{excerptOf(data, type)}</code>
            </>
          )}
        </span>
        <span className="*:block *:truncate">
          {events.map((event, index) => (
            <span key={index}>
              <code className="font-medium">{event.type}</code> <span className="text-soft">{gistOf(event)}</span>
            </span>
          ))}
          {events.length === 0 && (
            <span className="text-soft italic">{merged ? 'Joined to the next delta' : 'No event'}</span>
          )}
          {deciding && <strong className="font-semibold text-accent">This decided it</strong>}
        </span>
      </button>
      {open && (
        <div className="panel mx-4 mb-2.5 divide-y divide-line">
          {data !== undefined && <Output label="The frame" text={pretty(data)} />}
          {events.length > 0 && (
            <Output label="Its events" text={events.map((event) => JSON.stringify(event, null, 2)).join('\n')} />
          )}
        </div>
      )}
    </div>
  )
}
