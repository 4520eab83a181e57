import { useMutation } from '@tanstack/react-query'
import type { ReactElement } from 'react'
import { loadFile, useSend } from '../../chat/actions'
import { useChat } from '../../chat/chat'
import { restoreDraft } from '../../chat/drafts'
import { useConversations } from '../../chat/lists'
import type { Exchange } from '../../transcript/model'
import { readChoices } from '../composer/choices'
import { focusComposer } from '../focus-composer'

type Props = { id: string; index: number; prompt: NonNullable<Exchange['prompt']>; editOnly: boolean }

/** A prompt is never retried automatically, because the agent may already have acted on it. */
export function RetryButtons({ id, index, prompt: { text, files: stored = [] }, editOnly }: Props): ReactElement {
  const chat = useChat()
  const { client, drafts } = chat
  const summary = useConversations().find((conversation) => conversation.id === id)
  const { mutateAsync: send } = useSend()
  const { mutate, isPending, error } = useMutation({
    async mutationFn(way: 'send' | 'edit') {
      const files = await Promise.all(stored.map((file) => loadFile(client, id, file)))
      if (way === 'send') {
        const { changed: settings } = await readChoices(chat, { id, summary }, text)
        await send({ id, text, files, settings, key: `retry-${index}` })
      } else restoreDraft(drafts, id, text, files)
      focusComposer()
    },
  })

  return (
    <>
      <button type="button" className="button" hidden={editOnly} disabled={isPending} onClick={() => mutate('send')}>
        Retry
      </button>
      <button type="button" className="button" onClick={() => mutate('edit')}>
        Edit prompt
      </button>
      {error && (
        <p role="alert" className="w-full text-bad">
          {error.message}
        </p>
      )}
    </>
  )
}
