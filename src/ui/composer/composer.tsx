import { Paperclip } from 'lucide-react'
import { type ClipboardEvent, type KeyboardEvent, type ReactElement, useEffect, useRef } from 'react'
import { useStore } from 'zustand'
import { type SendMode, useStop } from '../../chat/actions'
import { useChat, useLastExchange, useRunsInOtherTab } from '../../chat/chat'
import { changeFiles, draftOf, NEW_DRAFT, setDraft } from '../../chat/drafts'
import { fileProblem } from '../../transcript/attachments'
import { runCommand, useCommand } from '../commands/registry'
import { isSend } from '../enter-key'
import { COMPOSER_ID, focusComposer } from '../focus-composer'
import { focusLog } from '../focus-log'
import { backendName } from '../format'
import { Notice } from '../notice'
import { FileChips } from './lazy-chips'
import { MessageBox } from './message-box'
import { SendButtons } from './send-buttons'
import { SessionChoices } from './session-choices'
import { useAttaching } from './use-attaching'
import { useCompletion } from './use-completion'
import { useRecall } from './use-recall'
import type { Sender } from './use-sender'

/** `queues` is true while earlier messages are still to be sent, since a new message must not overtake them. */
export function Composer({ id, sender, queues }: { id?: string; sender: Sender; queues: boolean }): ReactElement {
  const { drafts } = useChat()
  const key = id ?? NEW_DRAFT
  const text = useStore(drafts, (state) => draftOf(state, key))
  const files = useStore(drafts, (state) => state.files[key]) ?? []
  const running = useLastExchange(id, (exchange) => !exchange.end) ?? false
  const stop = useStop(key)
  const inOtherTab = useRunsInOtherTab(key)
  const attaching = useAttaching(key)
  const picker = useRef<HTMLInputElement>(null)
  const rules = sender.offer?.files
  const problem = sender.offer && fileProblem(files, rules)
  const error = problem ?? sender.error ?? attaching.error ?? (running ? stop.error?.message : undefined)

  const addressee = sender.backend && !sender.backend.suggestions ? backendName(sender.backend) : 'the agent'
  const ready = (/\S/.test(text) || files.length > 0) && !problem && !inOtherTab && !sender.sending
  const steers = running && files.length === 0 && sender.backend?.can.steer
  const ways: SendMode[] = !ready
    ? []
    : running || queues
      ? ['queue', ...(steers ? (['steers'] as const) : [])]
      : ['prompts']
  const submit = (way = ways[0]): void => way && sender.send(text, { way })
  const write = (next: string): void => setDraft(drafts, key, next)
  const halt = id === undefined ? sender.cancel : () => stop.mutate()
  const completion = useCompletion(text, sender.offer?.commands, { write, submit })
  const recall = useRecall(id, write)
  useCommand('compose', focusComposer)
  useCommand('stop', running && !inOtherTab && halt)
  useCommand('attach', rules && (() => picker.current?.click()))

  useEffect(() => {
    // On a phone the keyboard would cover a conversation that was opened to be read.
    if (key === NEW_DRAFT || matchMedia('(pointer: fine)').matches) document.getElementById(COMPOSER_ID)?.focus()
  }, [key])

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (completion.onKeyDown(event) || recall(event)) return
    if (event.key === 'Escape' && !event.nativeEvent.isComposing) {
      event.currentTarget.blur()
      focusLog()
    }
    // With nothing to send, Enter with Ctrl or ⌘ belongs to the ask.
    if (!isSend(event) || (!text && !ready && (event.ctrlKey || event.metaKey))) return
    event.preventDefault()
    submit()
  }

  function onPaste(event: ClipboardEvent): void {
    const { files: pasted, types } = event.clipboardData
    // An office program puts a picture of the selection beside its text.
    if (pasted.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return
    event.preventDefault()
    attaching.attach(pasted)
  }

  return (
    <div className="grid shrink-0 grid-cols-1 gap-2.5">
      {error && <Notice alert level="error" text={error} />}
      {!problem && rules?.caveat && files.some(({ mediaType }) => mediaType !== 'text/plain') && (
        <Notice level="info" text={rules.caveat} />
      )}
      <div
        className={`relative rounded-2xl border shadow-[0_2px_12px_#0000000a] ${attaching.dragging ? 'border-dashed border-accent bg-wash' : 'border-line bg-card has-[textarea:focus]:border-soft/70'}`}
      >
        {completion.list}
        {files.length > 0 && (
          <FileChips
            id={key}
            files={files}
            className="max-h-32 overflow-y-auto px-2.5 pt-2.5"
            onRemove={(file) => {
              changeFiles(drafts, key, (all) => all.filter((it) => it !== file))
              focusComposer()
            }}
          />
        )}
        <MessageBox
          {...completion.field}
          id={COMPOSER_ID}
          aria-label="Message"
          placeholder={
            attaching.dragging ? 'Drop to attach' : running ? 'Write your next message' : `Message ${addressee}`
          }
          value={text}
          onChange={(event) => write(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <div className="flex items-end gap-1 p-2.5 pt-1.5 text-small text-soft">
          <button
            type="button"
            hidden={!rules}
            aria-label="Attach files"
            title="Attach files"
            className="icon-button size-8 pointer-coarse:size-10"
            onClick={() => runCommand('attach')}
          >
            <Paperclip />
          </button>
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              attaching.attach(target.files ?? [])
              target.value = ''
              focusComposer()
            }}
          />
          <div className="flex min-h-8 min-w-0 grow flex-wrap items-center gap-x-1">
            <SessionChoices sender={sender} />
          </div>
          <SendButtons
            busy={running || sender.sending}
            ways={ways}
            onSend={submit}
            onStop={inOtherTab ? undefined : halt}
          />
        </div>
      </div>
    </div>
  )
}
