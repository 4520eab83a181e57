import { FileUp } from 'lucide-react'
import { type ReactElement, useRef } from 'react'
import { PASTE_TARGET } from './use-incoming-files'

type Props = { onFiles: (files: File[]) => void }

export function FilePicker({ label, main, onFiles }: Props & { label: string; main?: boolean }): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <button type="button" className={`button ${main ? 'button-main' : ''}`} onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files])
          // Otherwise choosing the same file again would change nothing.
          target.value = ''
        }}
      />
    </>
  )
}

export function FileWelcome({ onFiles }: Props): ReactElement {
  return (
    <>
      <div className="grid justify-items-center gap-3 rounded-2xl border border-dashed border-soft/50 px-6 py-10 text-center">
        <FileUp className="size-6 text-accent" />
        <h2 className="text-xl font-semibold tracking-tight">Drop a file to see it as a conversation</h2>
        <p className="max-w-md text-soft">
          A stream saved with <code className="text-code">curl -N</code>, a stored docker-agent session, or an Upshot
          log. It is read in your browser, and sent nowhere.
        </p>
        <FilePicker main label="Choose files" onFiles={onFiles} />
      </div>
      <textarea
        id={PASTE_TARGET}
        aria-label="Paste a recording"
        placeholder="Or paste it here"
        rows={2}
        value=""
        onChange={({ target }) => target.value.length > 1 && onFiles([new File([target.value], 'Pasted text')])}
        className="field resize-none rounded-xl px-3.5 py-2.5"
      />
    </>
  )
}
