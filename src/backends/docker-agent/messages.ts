import { BackendError, type RunInput } from '../backend'
import { partsOf } from '../prompt-parts'
import { sameButForHidden } from '../secrets'
import { isPrompt, textOf } from './history-tree'
import type { Entry } from './wire'

/** With parts the model sees only those, so they repeat the prompt. `content` is what history is matched by. */
export function messageOf(input: Pick<RunInput, 'text' | 'files'>): object {
  const message = { role: 'user', content: input.text }
  if (!input.files?.length) return message
  const { words, media } = partsOf(input)
  const parts = media.map(({ kind, url, name, mediaType, data }) =>
    kind === 'image'
      ? { type: 'image_url', image_url: { url } }
      : { type: 'document', document: { name, mime_type: mediaType, source: { inline_data: data } } },
  )
  return { ...message, multi_content: [{ type: 'text', text: words }, ...parts] }
}

/** The server counts every entry of the role `user`, also the hidden ones that open a child. */
export function forkIndexOf(entries: readonly Entry[], prompts: readonly string[]): number {
  const users = entries.filter(({ message }) => message.role === 'user')
  let [from, found] = [0, -1]
  for (const text of prompts) {
    found = users.findIndex(
      (entry, index) => index >= from && isPrompt(entry) && sameButForHidden(textOf(entry).trim(), text.trim()),
    )
    if (found >= 0) from = found + 1
  }
  if (found >= 0) return found
  throw new BackendError(
    'cannot_fork',
    'The server does not have this prompt, so it cannot fork there. Send it again in this conversation.',
  )
}
