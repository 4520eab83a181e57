import { createInterface } from 'node:readline/promises'
import { Writable } from 'node:stream'
import { jsonIn, recordOf } from '../../backends/fields'
import type { Ask, Reply } from '../../transcript/events'
import { fieldSchema } from '../../transcript/field-schema'
import { isSecret } from '../../transcript/secret-field'
import { escapeControlChars, tell } from '../terminal'

type Question = (text: string, isMasked?: boolean) => Promise<string>
type Field = Record<string, unknown>

const REJECT: Reply = { decision: 'reject' }

async function confirm(question: Question, text: string): Promise<Reply> {
  return /^y(es)?$/i.test((await question(`${text} [y/N] `)).trim()) ? { decision: 'approve' } : REJECT
}

function optionsOf(field: Field): { value: unknown; label: string }[] {
  const own = field.type === 'array' ? recordOf(field.items) : field
  const listed = [own.oneOf ?? own.anyOf ?? []]
    .flat()
    .map(recordOf)
    .filter((it) => 'const' in it)
  const options = Array.isArray(own.enum)
    ? own.enum.map((value) => ({ const: value as unknown, title: undefined }))
    : listed
  return options.map((it) => ({ value: it.const, label: String(it.title ?? it.const) }))
}

/** Undefined if what was typed does not fit the field. */
function valueOf(typed: string, field: Field): unknown {
  const options = optionsOf(field)
  if (options.length > 0) {
    const chosen = typed.split(/[\s,]+/).map((number) => options[Number(number) - 1]?.value)
    return chosen.includes(undefined)
      ? undefined
      : field.type === 'array'
        ? chosen
        : chosen.length === 1
          ? chosen[0]
          : undefined
  }
  if (field.type === 'boolean')
    return /^(y|yes|true)$/i.test(typed) || (/^(n|no|false)$/i.test(typed) ? false : undefined)
  if (field.type === 'integer') return /^-?\d+$/.test(typed) ? Number(typed) : undefined
  if (field.type === 'number') return Number.isFinite(Number(typed)) ? Number(typed) : undefined
  return field.type === 'array' || field.type === 'object' ? jsonIn(typed) : typed
}

async function fillIn(question: Question, schema: Field): Promise<Reply> {
  const fields = Object.entries(recordOf(schema.properties))
  const required = [schema.required].flat()
  const content: Field = {}
  for (const [name, given] of fields.length > 0 ? fields : [['response', schema] as const]) {
    const field = fieldSchema(given, schema)
    for (const [at, { label }] of optionsOf(field).entries()) tell(`  ${at + 1}. ${label}`)
    const label =
      ([field.title, field.description].find((it) => typeof it === 'string') ?? name) +
      (field.type === 'boolean' ? ' (y or n)' : '')
    while (!(name in content)) {
      const typed = await question(`${label}: `, isSecret(name, field))
      if (typed === '' && field.default === undefined && (required.includes(name) || fields.length === 0)) return REJECT
      const value = typed === '' ? field.default : valueOf(typed, field)
      if (value !== undefined) content[name] = value
      else if (typed === '') break
      else tell('That does not fit this field. Try again, or leave it empty.')
    }
  }
  return { decision: 'approve', content }
}

function replyTo(ask: Ask, question: Question): Promise<Reply> {
  const agent = ask.agent || 'The agent'
  if (ask.kind === 'limit') return confirm(question, `${agent} has reached its iteration limit. Go on?`)
  if (ask.kind === 'url') return confirm(question, `${ask.message}\n${ask.url ?? ''}\nHave you done that?`)
  if (ask.kind === 'form') {
    tell(`${agent} asks: ${ask.message}\nLeave a required answer empty to decline.`)
    return fillIn(question, recordOf(ask.schema))
  }
  const args = JSON.stringify(jsonIn(ask.args), null, 2) ?? ask.args
  const request = ask.tool ? `${agent} wants to use ${ask.tool}:` : `${agent} asks for approval:`
  tell([request, ask.message, args, ask.risk].filter(Boolean).join('\n'))
  return confirm(question, 'Approve?')
}

/** Puts an ask to the person at the terminal. Ctrl+D rejects it. */
export async function askAtTerminal(ask: Ask, signal: AbortSignal, onInterrupt: () => void): Promise<Reply> {
  let isMuted = false
  const output = new Writable({
    write(chunk: Buffer, _, done) {
      if (!isMuted) process.stderr.write(chunk)
      done()
    },
  })
  const lines = createInterface({ input: process.stdin, output, terminal: true, signal }).on('SIGINT', onInterrupt)
  const closed = new Promise<Reply>((resolve) => lines.on('close', () => resolve(REJECT)))
  async function question(text: string, isMasked = false): Promise<string> {
    const typed = lines.question(escapeControlChars(text))
    isMuted = isMasked
    return typed.finally(() => {
      if (isMuted) process.stderr.write('\n')
      isMuted = false
    })
  }
  return Promise.race([replyTo(ask, question).catch(() => REJECT), closed]).finally(() => lines.close())
}
