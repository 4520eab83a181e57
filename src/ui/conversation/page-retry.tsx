import type { ReactElement } from 'react'
import { loadFile, useSend } from '../../chat/actions'
import { useChat } from '../../chat/chat'
import { useConversations } from '../../chat/lists'
import { readChoices } from '../composer/choices'
import type { RetryProps } from '../environment'
import { RetryButtons } from './retry-buttons'

/** Retries through the engine, with the settings that the composer shows now. */
export function PageRetry(props: RetryProps): ReactElement {
  const {
    id,
    index,
    prompt: { text, files: stored = [] },
  } = props
  const chat = useChat()
  const summary = useConversations().find((conversation) => conversation.id === id)
  const { mutateAsync: send } = useSend()
  async function retry(): Promise<void> {
    const files = await Promise.all(stored.map((file) => loadFile(chat.client, id, file)))
    const { changed: settings } = await readChoices(chat, { id, summary }, text)
    await send({ id, text, files, settings, key: `retry-${index}` })
  }
  return <RetryButtons {...props} onRetry={retry} />
}
