import type { ReactElement } from 'react'
import { restoreDraft } from '../../chat/drafts'
import { useChatView } from '../../chat/view'
import { type RetryProps, useEnvironment } from '../environment'
import { useAction } from '../use-action'
import { useFocus } from '../use-focus'

/** A prompt is never retried automatically, because the agent may already have acted on it. */
export function RetryButtons({
  id,
  prompt,
  editOnly,
  onRetry,
  onRetryWithoutPictures,
}: RetryProps & { onRetry: () => Promise<void>; onRetryWithoutPictures?: () => Promise<void> }): ReactElement {
  const { drafts } = useChatView()
  const { loadBlob } = useEnvironment()
  const { focusComposer } = useFocus()
  const { start, status, error } = useAction()
  async function edit(): Promise<void> {
    const files = (prompt.files ?? []).map(async (file) => ({ ...file, data: await loadBlob(id, file.id) }))
    restoreDraft(drafts, id, prompt.text, await Promise.all(files))
  }
  const run = (work: () => Promise<void>) => () => start(() => work().then(focusComposer))

  return (
    <>
      <button type="button" className="button" hidden={editOnly} disabled={status === 'pending'} onClick={run(onRetry)}>
        Retry
      </button>
      {onRetryWithoutPictures && !editOnly && (
        <button type="button" className="button" disabled={status === 'pending'} onClick={run(onRetryWithoutPictures)}>
          Go on without pictures
        </button>
      )}
      <button type="button" className="button" onClick={run(edit)}>
        Edit prompt
      </button>
      {error && (
        <p role="alert" className="w-full text-bad">
          {error}
        </p>
      )}
    </>
  )
}
