import { fromBase64 } from '../../transcript/base64'
import type { AgentEvent } from '../../transcript/events'

/** In base64. A larger picture would make every reader of the log carry it. */
const INLINE_LENGTH = 64 * 1024

/** Moves the large pictures of a call's result out of the event. `position` is the event's own, and names their blobs. */
export function withoutLargePictures(
  event: AgentEvent,
  position: number,
  save: (id: string, bytes: Uint8Array) => void,
): AgentEvent {
  if (event.type !== 'result' || !event.images?.some(({ data }) => data.length > INLINE_LENGTH)) return event
  const images = event.images.map((image, index) => {
    if (image.data.length <= INLINE_LENGTH || /[^\w+/=]|_|=[^=]/.test(image.data) || image.data.length % 4 !== 0)
      return image
    const id = `picture-${position}-${index}`
    save(id, fromBase64(image.data))
    return { mediaType: image.mediaType, data: '', id }
  })
  return { ...event, images }
}

/** The ids of the blobs that an event names. */
export function blobsOf(event: AgentEvent): string[] {
  const named = event.type === 'prompt' ? event.files : event.type === 'result' ? event.images : undefined
  return named?.flatMap(({ id }) => id ?? []) ?? []
}
