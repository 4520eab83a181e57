import type { EventBody } from '../../transcript/events'
import { recordOf } from '../fields'
import { excerpt } from '../http'
import { patched } from './patch'
import type { EventOfType } from './wire'

const VALUE_LENGTH = 160

type Activity = { sessionId: string; type: string; content: unknown; told?: string }

function describe({ type, content }: Activity): string {
  const fields = Object.entries(recordOf(content)).flatMap(([name, value]) =>
    value === null
      ? []
      : `${name}: ${excerpt(typeof value === 'string' ? value : JSON.stringify(value), VALUE_LENGTH)}`,
  )
  return `${type || 'Activity'}${fields.length > 0 ? ` (${fields.join(', ')})` : ''}`
}

/** An activity can change many times a second, so the fold gets a note of how it began and of how it ended. */
export class Activities {
  private readonly all = new Map<string, Activity>()

  push(sessionId: string, event: EventOfType<'ACTIVITY_SNAPSHOT' | 'ACTIVITY_DELTA'>): EventBody[] {
    const known = this.all.get(event.messageId)
    if (known && event.type === 'ACTIVITY_DELTA') known.content = patched(known.content, event.patch)
    if (event.type === 'ACTIVITY_DELTA') return []
    if (known && event.replace) known.content = event.content
    if (known) return []
    const activity = { sessionId, type: event.activityType, content: event.content }
    this.all.set(event.messageId, activity)
    return this.tell(activity)
  }

  end(): EventBody[] {
    return [...this.all.values()].flatMap((activity) => this.tell(activity))
  }

  private tell(activity: Activity): EventBody[] {
    const text = describe(activity)
    if (text === activity.told) return []
    activity.told = text
    return [{ type: 'notice', level: 'info', text, sessionId: activity.sessionId }]
  }
}
