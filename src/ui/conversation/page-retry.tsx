import type { ReactElement } from 'react'
import { loadFile, sendPrompt, useChange } from '../../chat/actions'
import { useChat } from '../../chat/chat'
import { useConversations } from '../../chat/lists'
import { useChatState } from '../../chat/view'
import { isPicture } from '../../transcript/attachments'
import type { Attachment } from '../../transcript/events'
import { findItem } from '../../transcript/list'
import { EMPTY_TRANSCRIPT } from '../../transcript/model'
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
  const { mutateAsync: change } = useChange(id)
  const hasPictures = useChatState(({ transcripts }) =>
    Boolean(
      findItem(transcripts.get(id)?.transcript ?? EMPTY_TRANSCRIPT, ({ prompt }) => prompt?.files?.some(isPicture)),
    ),
  )
  async function retry(attached: readonly Attachment[]): Promise<void> {
    const files = await Promise.all(attached.map((file) => loadFile(chat.client, id, file)))
    const { changed: settings } = await readChoices(chat, { id, summary }, text)
    await sendPrompt(chat, { id, text, files, settings, key: `retry-${index}` })
  }
  async function retryWithoutPictures(): Promise<void> {
    await change({ leavesOutPictures: true })
    await retry(stored.filter((file) => !isPicture(file)))
  }
  return (
    <RetryButtons
      {...props}
      onRetry={() => retry(stored)}
      onRetryWithoutPictures={hasPictures && !summary?.hasBackendCopy ? retryWithoutPictures : undefined}
    />
  )
}
