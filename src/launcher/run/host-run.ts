import type { Socket } from 'node:net'
import { resolve } from 'node:path'
import { BackendError } from '../../backends/backend'
import type { Ask, Reply } from '../../transcript/events'
import { UsageError } from '../terminal'
import { guestFor, type RunHost } from './guest'
import { onMessage, type RunRequest, send, type ToHost } from './messages'
import { progressLines } from './progress'

/** Carries out one `upshot run`. The agent is stopped if that command goes away. It never rejects. */
export async function hostRun(host: RunHost, socket: Socket, request: RunRequest): Promise<void> {
  const { flags, prompt: text, canAsk } = request
  const stopping = new AbortController()
  const waiting = new Map<string, (reply: Reply) => void>()
  if (socket.destroyed) return
  socket.on('close', () => stopping.abort())
  onMessage<ToHost>(socket, (message) => {
    if (message.type === 'stop') stopping.abort()
    if (message.type === 'reply') waiting.get(message.askId)?.(message.reply)
  })
  function ask(open: Ask, signal: AbortSignal): Promise<Reply> {
    send(socket, { type: 'ask', ask: open })
    signal.addEventListener('abort', () => send(socket, { type: 'withdraw' }))
    return new Promise((reply) => waiting.set(open.id, reply))
  }

  let guest: Awaited<ReturnType<typeof guestFor>> | undefined
  try {
    guest = await guestFor(host, request, (warning) => send(socket, { type: 'warning', text: warning }))
    const result = await host.engine.runOnce(guest, {
      prompt: { text, agent: flags.agent, cwd: flags.cwd && resolve(request.cwd, flags.cwd) },
      conversationId: flags.conversation,
      signal: stopping.signal,
      onEvents(events, exchange) {
        for (const line of progressLines(events, exchange)) send(socket, { type: 'progress', text: line })
      },
      ask: canAsk ? ask : undefined,
    })
    send(socket, { type: 'result', ...result })
  } catch (error) {
    const isUsage = error instanceof UsageError || (!guest && error instanceof BackendError)
    const message = stopping.signal.aborted ? 'Stopped before the prompt was sent.' : (error as Error).message
    send(socket, { type: 'error', text: message, status: isUsage ? 2 : 3 })
  }
  await guest?.tracing?.close()
}
