import { KeyRound } from 'lucide-react'
import { type ReactElement, type SyntheticEvent, useState } from 'react'
import { signIn } from '../chat/launcher-token'
import { Notice } from './notice'

const takeFocus = (input: HTMLInputElement | null): void => input?.focus()

/** What a browser sees until it has the launcher's token. */
export function TokenPage(): ReactElement {
  const [typed, setTyped] = useState('')
  const [error, setError] = useState<string>()

  function submit(event: SyntheticEvent): void {
    event.preventDefault()
    signIn(/token=([\w-]+)/.exec(typed)?.[1] ?? typed.trim()).then(
      (accepted) => accepted || setError('This is not the token of the running Upshot. Copy the whole address again.'),
      () => setError('Upshot cannot be reached. Check that it is still running in its terminal.'),
    )
  }

  return (
    <main className="flex h-dvh overflow-y-auto p-6">
      <form onSubmit={submit} className="m-auto grid w-full max-w-md grid-cols-1 gap-4">
        <KeyRound className="size-7 text-accent" />
        <h1 className="text-2xl font-semibold tracking-tight">Upshot needs its token</h1>
        <p className="text-prose text-soft">
          Open the address that Upshot printed in its terminal, or paste it here. The token in that address keeps other
          people and programs out of your conversations.
        </p>
        <div className="flex gap-2">
          <input
            required
            ref={takeFocus}
            type="password"
            autoComplete="off"
            aria-label="Address or token"
            placeholder="Address or token"
            className="field"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <button type="submit" className="button button-main">
            Open
          </button>
        </div>
        {error && <Notice alert level="error" text={error} />}
        <p className="text-small text-soft">
          Lost the address? Run the same command again in another terminal, and it prints the address.
        </p>
      </form>
    </main>
  )
}
