import * as v from 'valibot'
import { BackendError, type Choice } from '../backend'
import type { Link, Listener } from './link'
import { Elicitation } from './wire'

/** A method of the type `terminal` is a command for the person to run, which the error's message gives. */
export function loginsOf({ greeting }: Link): Choice[] {
  return (greeting?.authMethods ?? []).flatMap(({ id, name, description, type }) =>
    id && (type ?? 'agent') === 'agent' ? { id, name, description: description ?? undefined } : [],
  )
}

/** If the agent asks for a page to be opened, this resolves with that page, and the login goes on in the agent. */
export async function logIn(link: Link, methodId: string): Promise<{ url?: string; message?: string }> {
  if (!loginsOf(link).some(({ id }) => id === methodId))
    throw new BackendError('no_login', `The agent offers no login called "${methodId}".`)
  return new Promise((resolve, reject) => {
    const listener: Listener = ({ method, id, params, sessionId }) => {
      if (method !== 'elicitation/create' || sessionId !== undefined || !v.is(Elicitation, params)) return
      if (params.mode !== 'url' || !params.url || !/^https?:\/\//.test(params.url)) return
      link.hold(id)
      link.answer(id, { action: 'accept' })
      resolve({ url: params.url, message: params.message })
    }
    link.listeners.add(listener)
    link
      .request('authenticate', { methodId }, v.unknown())
      .finally(() => link.listeners.delete(listener))
      .then(() => resolve({}), reject)
  })
}
