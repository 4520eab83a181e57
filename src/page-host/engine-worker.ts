import type { Engine } from '../engine/engine'
import { type PageSetting, startPageEngine } from './page-engine'
import { answerThrough, type PortRequest } from './port-fetch'

export type ToEngine = { setting: Omit<PageSetting, 'keep'> } | { request: PortRequest }
/** `mustStay` says that closing the tab would end a run or lose something. */
export type FromEngine = { keep: [key: string, text: string] } | { mustStay: boolean }

const LOOK_MS = 100

const post = (message: FromEngine): void => postMessage(message)
const kept = new Map<string, string>()
let starting: Promise<Pick<Engine, 'fetch' | 'liveRuns' | 'hasUnsaved'>> | undefined
let looking: ReturnType<typeof setInterval> | undefined

/** A page must decide at once whether to warn as it closes, so it is told beforehand. Only a request starts such work. */
function look({ liveRuns, hasUnsaved }: Awaited<NonNullable<typeof starting>>): void {
  const mustStay = (): boolean => liveRuns() > 0 || hasUnsaved()
  if (looking !== undefined || !mustStay()) return
  post({ mustStay: true })
  looking = setInterval(() => {
    if (mustStay()) return
    clearInterval(looking)
    looking = undefined
    post({ mustStay: false })
  }, LOOK_MS)
}

function keep(key: string, text: string): void {
  kept.set(key, text)
  post({ keep: [key, text] })
}

async function answer(request: Request): Promise<Response> {
  try {
    const engine = await (starting as NonNullable<typeof starting>)
    return await engine.fetch(request).finally(() => look(engine))
  } catch (error) {
    return Response.json({ code: 'not_started', message: (error as Error).message }, { status: 500 })
  }
}

addEventListener('message', ({ data }: MessageEvent<ToEngine>) => {
  if ('request' in data) return void answerThrough(answer, data.request)
  for (const [key, text] of data.setting.kept) kept.set(key, text)
  starting ??= startPageEngine({ ...data.setting, kept, keep })
})
