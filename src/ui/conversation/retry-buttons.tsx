import type { ReactElement } from 'react'
import { useSend } from '../../chat/actions'
import { useChat } from '../../chat/chat'
import { draftOf, setDraft } from '../../chat/drafts'
import { focusComposer } from '../composer/focus-composer'

/** Nothing is ever sent again by itself: the agent may already have acted on the prompt. */
export function RetryButtons({
  id,
  index,
  text,
  editOnly,
}: {
  id: string
  index: number
  text: string
  editOnly: boolean
}): ReactElement {
  const { drafts } = useChat()
  const send = useSend()

  function edit(): void {
    const typed = draftOf(drafts.getState(), id)
    if (!typed.includes(text)) setDraft(drafts, id, typed ? `${text}\n\n${typed}` : text)
    focusComposer()
  }

  return (
    <>
      <button
        type="button"
        className="button"
        hidden={editOnly}
        disabled={send.isPending}
        onClick={() => send.mutate({ id, text, key: `retry-${index}` }, { onSuccess: focusComposer })}
      >
        Retry
      </button>
      <button type="button" className="button" onClick={edit}>
        Edit prompt
      </button>
      {send.error && (
        <p role="alert" className="w-full text-bad">
          {send.error.message}
        </p>
      )}
    </>
  )
}
