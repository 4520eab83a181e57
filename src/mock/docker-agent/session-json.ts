import { type Entry, type Session, storedTime } from './session'

export function flatHistory(session: Session): Entry[] {
  return session.items.flatMap((item) => {
    if ('sub_session' in item) return flatHistory(item.sub_session)
    return item.message.message.role === 'system' ? [] : [item.message]
  })
}

function commonFields(session: Session): object {
  return {
    id: session.id,
    title: session.title,
    input_tokens: session.tokens.input,
    output_tokens: session.tokens.output,
  }
}

export function listedSession(session: Session): object {
  return {
    ...commonFields(session),
    created_at: storedTime(session.createdAt),
    num_messages: flatHistory(session).length,
    working_dir: session.workingDir,
  }
}

export function sessionHistory(session: Session): object {
  const messages = flatHistory(session)
  return {
    ...commonFields(session),
    messages: messages.length > 0 ? messages : undefined,
    created_at: storedTime(session.createdAt),
    tools_approved: session.toolsApproved,
    permissions: session.allowedTools.length > 0 ? { allow: session.allowedTools } : undefined,
    working_dir: session.workingDir,
  }
}

export function sessionStatus(session: Session, streaming: boolean, agent: string | undefined): object {
  return { ...commonFields(session), streaming, agent, num_messages: flatHistory(session).length }
}

/** The server's own record, which it sends whole for a new session and for a finished child. */
export function rawSession(session: Session, kind: 'root' | 'child'): object {
  const items = session.items.map((item) =>
    'sub_session' in item ? { sub_session: rawSession(item.sub_session, 'child') } : item,
  )
  return {
    ...commonFields(session),
    messages: items.length > 0 ? items : null,
    created_at: new Date(session.createdAt).toISOString(),
    tools_approved: session.toolsApproved,
    hide_tool_results: false,
    working_dir: session.workingDir,
    SendUserMessage: kind === 'root',
    max_iterations: 0,
    starred: false,
    cost: 0,
  }
}
