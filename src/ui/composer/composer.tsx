import { type ReactElement, useEffect, useRef } from 'react'
import { type SendMode, useStop } from '../../chat/actions'
import { NEW_DRAFT, setDraft } from '../../chat/drafts'
import { useChatState, useChatView, useLastExchange, useRunsInOtherTab } from '../../chat/view'
import { useCommand } from '../commands/registry'
import { backendName } from '../format'
import { useFocus } from '../use-focus'
import { ComposerBox } from './composer-box'
import { SessionChoices } from './session-choices'
import { useCompletion } from './use-completion'
import { useDraft } from './use-draft'
import { useRecall } from './use-recall'
import type { Sender } from './use-sender'

type Props = { id?: string; sender: Sender; queues: boolean; isLocal?: boolean }

/**
 * The page's composer, which adds the queue, steering, slash commands and the session's choices.
 * `queues` is true while earlier messages are still to be sent, since a new message must not overtake them.
 */
export function Composer({ id, sender, queues, isLocal }: Props): ReactElement {
  const { drafts, elements } = useChatView()
  const { focusComposer } = useFocus()
  const key = id ?? NEW_DRAFT
  const draft = useDraft(key, sender.offer)
  // The status arrives before the transcript. Without it, Stop would turn into Send for a moment after a first prompt.
  const isListedAsWorking = useChatState((state) => !state.transcripts.has(key) && state.running[key] === 'working')
  const running = useLastExchange(id, (exchange) => !exchange.end) ?? isListedAsWorking
  const stop = useStop(key)
  const inOtherTab = useRunsInOtherTab(key)
  const picker = useRef<HTMLInputElement>(null)
  const rules = sender.offer?.files

  const addressee = sender.backend && !sender.backend.suggestions ? backendName(sender.backend) : 'the agent'
  const ready = draft.isReady && !inOtherTab && !sender.sending
  const steers = running && draft.files.length === 0 && sender.backend?.can.steer
  const ways: SendMode[] = !ready
    ? []
    : running || queues
      ? ['queue', ...(steers ? (['steers'] as const) : [])]
      : ['prompts']
  const submit = (way = ways[0]): void => way && sender.send(draft.text, { way })
  const write = (next: string): void => setDraft(drafts, key, next)
  const halt = id === undefined ? sender.cancel : () => stop.mutate()
  const completion = useCompletion(draft.text, sender, { write, submit, isLocal })
  const recall = useRecall(id, write)
  useCommand('compose', focusComposer)
  useCommand('stop', running && !inOtherTab && halt)
  useCommand('attach', rules && (() => picker.current?.click()))

  useEffect(() => {
    // On a phone the keyboard would cover a conversation that was opened to be read.
    if (key === NEW_DRAFT || !matchMedia('(pointer: coarse)').matches) elements.get('composer')?.focus()
  }, [key, elements])

  return (
    <ComposerBox
      draft={draft}
      placeholder={`Message ${addressee}`}
      rules={rules}
      error={sender.error ?? (running ? stop.error?.message : undefined)}
      running={running}
      sending={sender.sending}
      ways={ways}
      onSend={submit}
      onStop={inOtherTab ? undefined : halt}
      onKey={recall}
      completion={completion}
      picker={picker}
      ownsWindow
    >
      <SessionChoices sender={sender} />
    </ComposerBox>
  )
}
