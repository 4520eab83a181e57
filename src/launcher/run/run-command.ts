import { connect } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { version } from '../../../package.json'
import type { RunResult } from '../../engine/library/run-once'
import { withoutEscapes } from '../../transcript/terminal-escapes'
import { thisProcess } from '../caller'
import { usualConfigPath } from '../config/load-config'
import { dataFolder, FolderInUse, lockDataFolder } from '../data-lock'
import { startEngine } from '../start-engine'
import { escapeControlChars, tell, UsageError } from '../terminal'
import { type FromHost, onMessage, type RunFlags, type RunRequest, send } from './messages'
import { listenForRuns } from './run-socket'
import { askAtTerminal } from './terminal-asks'

const RETRY_MS = 50
/** The process that holds the data folder may be starting or closing. */
const PATIENCE_MS = 15_000

export type RunOptions = RunFlags & { prompt?: string; json?: boolean; 'data-dir'?: string }

function print({ conversationId, payload, isFinal, problems }: RunResult, isJson = false): number {
  const { response } = payload
  if (isJson) process.stdout.write(`${JSON.stringify({ ...payload, conversation_id: conversationId })}\n`)
  else if (response) process.stdout.write(`${process.stdout.isTTY ? escapeControlChars(response) : response}\n`)
  for (const problem of problems) tell(`upshot: ${withoutEscapes(problem).trim()}`)
  if (process.stderr.isTTY) tell(`To go on, add --conversation ${conversationId}`)
  return isFinal ? 0 : 3
}

/** Resolves with the exit status, or with undefined if nobody accepted the run. */
function runThrough(path: string, request: RunRequest, isJson?: boolean): Promise<number | undefined> {
  const socket = connect(path)
  let [isAccepted, asking] = [false, new AbortController()]
  let status: number | undefined
  const stop = (): void => send(socket, { type: 'stop' })
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP']
  send(socket, request)
  onMessage<FromHost>(socket, (message) => {
    if (message.type === 'accepted') {
      isAccepted = true
      for (const signal of signals) process.on(signal, stop)
    }
    if (message.type === 'warning') tell(`upshot: warning: ${message.text}`)
    if (message.type === 'progress' && process.stderr.isTTY)
      tell(message.text.slice(0, process.stderr.columns || undefined))
    if (message.type === 'withdraw') asking.abort()
    if (message.type === 'ask') {
      const { signal } = (asking = new AbortController())
      const askId = message.ask.id
      void askAtTerminal(message.ask, signal, stop).then(
        (reply) => signal.aborted || send(socket, { type: 'reply', askId, reply }),
      )
    }
    if (message.type === 'result') status = print(message, isJson)
    if (message.type === 'error') {
      tell(`upshot: ${message.text}`)
      status = message.status
    }
  })
  return new Promise((resolve) =>
    socket.on('close', () => {
      asking.abort()
      for (const signal of signals) process.off(signal, stop)
      if (isAccepted && status === undefined)
        tell('upshot: the Upshot that ran this prompt was closed before the run ended.')
      resolve(isAccepted ? (status ?? 3) : undefined)
    }),
  )
}

/** Holds the data folder for this run, and for any other `upshot run` that comes meanwhile. */
async function runHere(
  dataDir: string,
  run: (path: string, secret: string) => Promise<number | undefined>,
): Promise<number | undefined> {
  const lock = await lockDataFolder(dataDir, '')
  const engine = startEngine({ backends: [], dataDir, canConnect: false, beforeWrite: lock.requireHeld })
  const socket = await listenForRuns({ engine, dataDir })
  lock.publish({ socket })
  try {
    return await run(socket.path, socket.secret)
  } finally {
    await socket.close()
    await engine.close()
    if (engine.hasUnsaved()) tell('upshot: warning: the conversation could not be saved.')
  }
}

/** Resolves with the exit status. */
export async function runPrompt(
  words: string[],
  { prompt: given, json, 'data-dir': folder, ...flags }: RunOptions,
): Promise<number> {
  const prompt = given ?? (process.stdin.isTTY ? '' : await readText(process.stdin))
  if (!prompt.trim()) throw new UsageError('run needs a prompt: give --prompt TEXT, or send it on standard input.')
  if (given === undefined && prompt.includes('\0'))
    throw new UsageError('standard input is not UTF-8 text. Convert it first.')
  process.stdout.on('error', () => {})
  const canAsk = Boolean(process.stdin.isTTY && process.stderr.isTTY)
  const request = {
    type: 'run',
    ...thisProcess(),
    version,
    words,
    flags,
    usualConfig: usualConfigPath(),
    prompt: prompt.trim(),
    canAsk,
  } as const
  const run = (path: string, secret: string): Promise<number | undefined> =>
    runThrough(path, { ...request, secret }, json)
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(RETRY_MS)) {
    const status = await runHere(dataFolder(folder), run).catch(async (error: unknown) => {
      if (!(error instanceof FolderInUse) || Date.now() > deadline) throw error
      return error.socket && run(error.socket.path, error.socket.secret)
    })
    if (status !== undefined) return status
  }
}
