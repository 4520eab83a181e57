import type { EventBody } from '../../transcript/events'
import { recordOf } from '../fields'
import { excerpt } from '../http'
import { patched } from './patch'
import type { EventOfType } from './wire'

const VALUE_LENGTH = 160

type Activity = { sessionId: string; type: string; content: unknown; told?: string; isDrawn: boolean }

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

  /** The client draws the activities of `drawnTypes`, so it gets each change of those as a data part. */
  push(
    sessionId: string,
    event: EventOfType<'ACTIVITY_SNAPSHOT' | 'ACTIVITY_DELTA'>,
    drawnTypes: readonly string[],
  ): EventBody[] {
    const id = event.messageId
    const known = this.all.get(id)
    if (event.type === 'ACTIVITY_DELTA') {
      if (known) known.content = patched(known.content, event.patch)
    } else if (!known) {
      const { activityType: type, content } = event
      this.all.set(id, { sessionId, type, content, isDrawn: drawnTypes.includes(type) })
    } else if (event.replace) known.content = event.content
    const activity = this.all.get(id)
    if (activity?.isDrawn) return [{ type: 'data', name: activity.type, id, value: activity.content }]
    return activity && !known ? this.tell(activity) : []
  }

  end(): EventBody[] {
    return [...this.all.values()].flatMap((activity) => this.tell(activity))
  }

  private tell(activity: Activity): EventBody[] {
    const text = describe(activity)
    if (activity.isDrawn || text === activity.told) return []
    activity.told = text
    return [{ type: 'notice', level: 'info', text, sessionId: activity.sessionId }]
  }
}
