import { GitFork, Pencil, RotateCcw } from 'lucide-react'
import { memo, useContext, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { keptKey, useKept } from '../../chat/use-kept'
import type { Exchange } from '../../transcript/model'
import { FileChips } from '../composer/lazy-chips'
import { IconButton } from '../icon-button'
import { lazyPart } from '../lazy-part'
import { Notice } from '../notice'
import { Prompt } from './prompt'
import { RewindContext } from './rewind-context'

const TextEditor = lazyPart('The editor', async () => (await import('../composer/text-editor')).TextEditor)

type Props = { id: string; index: number; prompt: NonNullable<Exchange['prompt']> }

/** A person's prompt, with buttons to edit it or ask again. Each makes a fork, so nothing that was said is lost. */
export const OwnPrompt = memo(function OwnPrompt({ id, index, prompt: { text, files } }: Props) {
  const rewind = useContext(RewindContext)
  const [edited, setEdited] = useKept<string>(keptKey(id, `edit:${index}`))
  const [error, setError] = useState<string>()
  const pending = useRef(false)
  const root = useRef<HTMLDivElement>(null)

  function go(words: string, sends: boolean): void {
    if (pending.current) return
    pending.current = true
    setError(undefined)
    void rewind
      ?.to(index, { text: words, files, sends })
      .then(() => setEdited(undefined))
      .catch(({ message }: Error) => setError(message))
      .finally(() => (pending.current = false))
  }
  function cancel(): void {
    setError(undefined)
    flushSync(() => setEdited(undefined))
    root.current?.querySelector<HTMLElement>('[aria-label="Edit in a fork"]')?.focus()
  }

  return (
    <div
      ref={root}
      className="group/prompt grid grid-cols-1 gap-1.5"
      onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || setError(undefined)}
    >
      {files && <FileChips id={id} files={files} className="justify-end" />}
      {edited === undefined ? (
        <Prompt text={text} from="user">
          {rewind && (rewind.forks || index === 0) && (
            <div className="flex opacity-0 group-hover/prompt:opacity-100 focus-within:opacity-100 pointer-coarse:opacity-70">
              <IconButton label="Edit in a fork" Icon={Pencil} onClick={() => setEdited(text)} />
              <IconButton label="Ask again in a fork" Icon={RotateCcw} onClick={() => go(text, true)} />
              {index > 0 && (
                <IconButton label="Fork before this prompt" Icon={GitFork} onClick={() => go(text, false)} />
              )}
            </div>
          )}
        </Prompt>
      ) : (
        <TextEditor
          label="Edited prompt"
          action="Send in a fork"
          note="This conversation stays as it is."
          text={edited}
          onChange={setEdited}
          onDone={() => go(edited, true)}
          onCancel={cancel}
        />
      )}
      {error && (
        <Notice alert level="error" text={error}>
          <button type="button" className="text-button" onClick={cancel}>
            Dismiss
          </button>
        </Notice>
      )}
    </div>
  )
})
