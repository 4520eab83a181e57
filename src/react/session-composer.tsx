import { type ReactElement, useEffect, useRef } from 'react'
import { useStore } from 'zustand'
import { changeFiles, setDraft } from '../chat/drafts'
import { useChatView, useLastExchange } from '../chat/view'
import type { FileRules } from '../transcript/attachments'
import { ComposerBox } from '../ui/composer/composer-box'
import { useDraft } from '../ui/composer/use-draft'
import { useRecall } from '../ui/composer/use-recall'
import type { Session } from './session'
import { CONVERSATION } from './session-log'

/** The backend is not contacted before the first prompt. Until then, these are the files that most protocols accept. */
const USUAL_FILES: FileRules = { kinds: ['text', 'image'] }

export function SessionComposer({
  session,
  placeholder = 'Message the agent',
}: {
  session: Session
  placeholder?: string
}): ReactElement {
  const { drafts } = useChatView()
  const rules = useStore(session.extras, ({ offer }) => (offer ? offer.files : USUAL_FILES))
  const error = useStore(session.extras, (extras) => extras.error)
  const draft = useDraft(CONVERSATION, { files: rules })
  const running = useLastExchange(CONVERSATION, ({ end }) => !end) ?? false
  const picker = useRef<HTMLInputElement>(null)
  const recall = useRecall(CONVERSATION, (text) => setDraft(drafts, CONVERSATION, text))
  const isWriting = draft.text !== ''
  useEffect(() => {
    if (isWriting) session.preload()
  }, [isWriting, session])
  function send(): void {
    if (!session.send(draft.text, draft.files)) return
    setDraft(drafts, CONVERSATION, '')
    changeFiles(drafts, CONVERSATION, () => [])
  }
  return (
    <ComposerBox
      draft={draft}
      placeholder={placeholder}
      rules={rules}
      error={error}
      running={running}
      ways={draft.isReady && !running ? ['prompts'] : []}
      onSend={send}
      onStop={() => session.stop()}
      onKey={recall}
      picker={picker}
    />
  )
}
