import { LogIn } from 'lucide-react'
import type { ReactElement } from 'react'
import { BASE_PATH } from '../../chat/base-path'
import { Notice } from '../notice'

export type Refusal = { status: number; message?: string; canSignIn?: boolean; wasSignedIn: boolean }

const FAILURES = new Map([
  ['provider', 'The sign-in provider cannot be reached. Try again, or tell your administrator.'],
  ['failed', 'Signing in did not work, or took too long. Try again.'],
  ['unverified', 'Your provider has not verified your email address, so Upshot cannot rely on it.'],
  ['not_allowed', 'That account may not use this Upshot. Sign in with another, or ask your administrator to add you.'],
])

export function SignInPage({
  refusal: { status, message, canSignIn, wasSignedIn },
}: {
  refusal: Refusal
}): ReactElement {
  const outcome = new URLSearchParams(location.search).get('sign-in')
  const failure = FAILURES.get(outcome ?? '') ?? (canSignIn ? undefined : (message ?? `The server answered ${status}.`))
  // After a failure or a sign-out, the provider is asked to show its own page, where another account can be chosen.
  const query = new URLSearchParams(outcome ? { again: '' } : { to: location.pathname + location.search })
  const title = wasSignedIn
    ? 'Your session has ended'
    : outcome === 'signed_out'
      ? 'You have signed out'
      : canSignIn
        ? 'Sign in to Upshot'
        : 'Upshot cannot be opened'
  return (
    <main className="flex h-dvh overflow-y-auto p-6">
      <div className="m-auto grid w-full max-w-md grid-cols-1 gap-4">
        <LogIn className="size-7 text-accent" />
        <h1 className="text-2xl font-semibold tracking-tight">{title}</h1>
        {(wasSignedIn || canSignIn) && (
          <p className="text-prose text-soft">
            {wasSignedIn
              ? 'Your runs go on, and what you have typed is kept.'
              : 'Use the account that your team has given you.'}
          </p>
        )}
        {failure && <Notice alert level="error" text={failure} />}
        <a
          href={canSignIn ? `${BASE_PATH}/auth/sign-in?${query}` : location.pathname + location.search}
          className="button button-main w-fit"
        >
          {canSignIn ? 'Sign in' : 'Try again'}
        </a>
      </div>
    </main>
  )
}
