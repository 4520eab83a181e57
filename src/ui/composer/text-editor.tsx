import type { KeyboardEvent, ReactElement } from 'react'
import { isSend } from '../enter-key'
import { useEnvironment } from '../environment'
import { MessageBox } from './message-box'

type Props = {
  label: string
  action: string
  note?: string
  text: string
  onChange: (text: string) => void
  onDone: () => void
  onCancel: () => void
}

function focusEnd(box: HTMLTextAreaElement | null): void {
  box?.focus()
  box?.setSelectionRange(box.value.length, box.value.length)
}

/** Edits a message in place. */
export function TextEditor({ label, action, note, text, onChange, onDone, onCancel }: Props): ReactElement {
  const { enter } = useEnvironment()
  const filled = /\S/.test(text)
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !event.nativeEvent.isComposing) onCancel()
    if (!isSend(event, enter)) return
    event.preventDefault()
    if (filled) onDone()
  }
  return (
    <div className="w-full rounded-[14px] border border-soft bg-card">
      <MessageBox
        boxRef={focusEnd}
        aria-label={label}
        value={text}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="flex items-center justify-end gap-2 p-2.5 ps-3.5">
        <p className="grow text-xs text-soft">{note}</p>
        <button type="button" className="button" onClick={onCancel}>
          Cancel
        </button>
        <button type="button" disabled={!filled} className="button button-main" onClick={onDone}>
          {action}
        </button>
      </div>
    </div>
  )
}
