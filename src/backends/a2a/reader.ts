import { recordOf, recordsIn } from '../fields'
import type { Reader } from '../protocol-module'
import { eventsOfStored } from '../stored-session'
import { A2aDecoder } from './decoder'
import { isFromUser, partsIn, payloadIn } from './wire'

export const reader: Reader = {
  createDecoder: (options) => new A2aDecoder(options),
  /** One task, as `GetTask` gives it. */
  readSession(json) {
    const task = payloadIn(recordOf(recordOf(json).result ?? json))
    if (task?.kind !== 'task' || !task.contextId) return undefined
    const prompt = partsIn(recordsIn(task.body.history).find(isFromUser)).text
    const events = eventsOfStored(
      [{ prompt, at: 0, frames: [{ json }] }],
      () => new A2aDecoder({ rootId: task.contextId }),
    )
    return { sessionId: task.contextId, events }
  },
}
