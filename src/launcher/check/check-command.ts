import { excerpt } from '../../backends/http'
import { Secrets } from '../../engine/redaction/secrets'
import type { GivenBackend } from '../given-backend'
import { escapeControlChars } from '../terminal'
import { type Finding, type Report, reportOn } from './findings'
import { runTrial } from './trial'

/** Long enough to show whether it streams, and cheap. */
const PROMPT = 'Count from one to twenty in words. Use no tools.'

const TOPICS: Record<Finding['topic'], string> = {
  protocol: 'Protocol',
  answer: 'Answer',
  streaming: 'Streaming',
  cors: 'CORS',
  usage: 'Usage',
  departure: 'Departure',
}

function inWords({ findings, answer }: Report): string {
  const lines = findings.map(({ topic, level, text }) => `${level.padEnd(6)}${TOPICS[topic].padEnd(11)}${text}`)
  return escapeControlChars([...lines, ...(answer ? ['', `It answered: ${excerpt(answer, 200)}`] : [])].join('\n'))
}

type Options = { json?: boolean; prompt?: string; agent?: string; seconds: number; credentials: readonly string[] }

/** Resolves with the exit status. */
export async function checkBackend(
  given: GivenBackend,
  { json, prompt = PROMPT, agent, seconds, credentials }: Options,
): Promise<number> {
  const report = new Secrets(credentials).hide(reportOn(await runTrial(given, { prompt, agent, seconds })))
  process.stdout.write(`${json ? JSON.stringify(report) : inWords(report)}\n`)
  if (report.answer === undefined) return 3
  return report.findings.some(({ level }) => level === 'fault') ? 1 : 0
}
