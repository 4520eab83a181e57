import { Paperclip } from 'lucide-react'
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  type RefObject,
  useCallback,
  useRef,
} from 'react'
import type { SendMode } from '../../chat/actions'
import { changeFiles, setDraft } from '../../chat/drafts'
import { useChatView } from '../../chat/view'
import { type FileRules } from '../../transcript/attachments'
import { isSend } from '../enter-key'
import { useEnvironment } from '../environment'
import { lazyPart } from '../lazy-part'
import { Notice } from '../notice'
import { useFocus } from '../use-focus'
import { FileChips } from './lazy-chips'
import { MessageBox } from './message-box'
import { SendButtons } from './send-buttons'
import { useAttaching } from './use-attaching'
import type { Completion } from './use-completion'
import type { Draft } from './use-draft'

const EncodingDialog = lazyPart('The encodings', async () => (await import('./encoding-dialog')).EncodingDialog)

type Props = {
  draft: Draft
  placeholder: string
  /** Without rules, there is no button to attach files. */
  rules?: FileRules
  error?: string
  running: boolean
  sending?: boolean
  /** The ways in which the message can be sent now. Enter uses the first. */
  ways: readonly SendMode[]
  onSend: (way: SendMode) => void
  onStop?: () => void
  /** Sees each key first, and returns whether it has used the key. */
  onKey: (event: KeyboardEvent<HTMLTextAreaElement>) => boolean
  completion?: Completion
  /** Files can be dropped anywhere in the window, and not only on the composer. */
  ownsWindow?: boolean
  picker: RefObject<HTMLInputElement | null>
  /** Shown beside the send button. */
  children?: ReactNode
}

/** The message box with its attachments and buttons. The caller decides what sending means. */
export function ComposerBox({
  draft,
  placeholder,
  rules,
  error: givenError,
  running,
  sending = false,
  ways,
  onSend,
  onStop,
  onKey,
  completion,
  ownsWindow,
  picker,
  children,
}: Props): ReactElement {
  const { key, text, files, problem } = draft
  const { drafts, elements } = useChatView()
  const { enter } = useEnvironment()
  const { focusComposer, focusLog } = useFocus()
  const root = useRef<HTMLDivElement>(null)
  const setBox = useCallback((box: HTMLElement | null) => void elements.set('composer', box), [elements])
  const attaching = useAttaching(key, rules, ownsWindow ? undefined : root)
  const error = problem ?? givenError
  const write = (next: string): void => setDraft(drafts, key, next)

  function send(way: SendMode): void {
    attaching.clearNotes()
    onSend(way)
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (completion?.onKeyDown(event) || onKey(event)) return
    if (event.key === 'Escape' && !event.nativeEvent.isComposing) {
      event.currentTarget.blur()
      focusLog()
    }
    const [way] = ways
    // With nothing to send, Enter with Ctrl or ⌘ belongs to the ask.
    if (!isSend(event, enter) || (!text && !way && (event.ctrlKey || event.metaKey))) return
    event.preventDefault()
    if (way) send(way)
  }

  function onPaste(event: ClipboardEvent): void {
    const { files: pasted, types } = event.clipboardData
    // An office program puts a picture of the selection beside its text.
    if (pasted.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return
    event.preventDefault()
    attaching.attach(pasted)
  }

  return (
    <div ref={root} data-part="composer" className="grid shrink-0 grid-cols-1 gap-2.5">
      {error && <Notice alert level="error" text={error} />}
      {attaching.notes.length > 0 && <Notice alert level="info" text={attaching.notes.join(' ')} />}
      {attaching.ambiguous && <EncodingDialog file={attaching.ambiguous} onDone={attaching.settle} />}
      {!problem && rules?.caveat && files.some(({ mediaType }) => mediaType !== 'text/plain') && (
        <Notice level="info" text={rules.caveat} />
      )}
      <div
        className={`relative rounded-2xl border shadow-[0_2px_12px_#0000000a] ${attaching.dragging ? 'border-dashed border-accent bg-wash' : 'border-line bg-card has-[textarea:focus]:border-soft/70'}`}
      >
        {completion?.list}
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
          {...completion?.field}
          boxRef={setBox}
          aria-label="Message"
          placeholder={attaching.dragging ? 'Drop to attach' : running ? 'Write your next message' : placeholder}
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
            onClick={() => picker.current?.click()}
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
          <div className="flex min-h-8 min-w-0 grow items-center gap-x-1 [scrollbar-width:none] max-sm:overflow-x-auto max-sm:pe-6 max-sm:mask-r-from-[calc(100%-1.5rem)] sm:flex-wrap">
            {children}
          </div>
          <SendButtons busy={running || sending} ways={ways} onSend={send} onStop={onStop} />
        </div>
      </div>
    </div>
  )
}
