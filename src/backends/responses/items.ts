import type { Source } from '../../transcript/events'
import { messageIn, printed, recordOf, recordsIn, stringIn } from '../fields'

/* The output items of a response: https://platform.openai.com/docs/api-reference/responses/object */

export type Item = Record<string, unknown>

/** These call items contain their own results. Any other call gets its result from a later item, or from the client. */
const SELF_CONTAINED = /^(web_search|file_search|code_interpreter|image_generation|mcp)_call$/

export const isCall = ({ type }: Item): boolean => /_call$|^program$/.test(stringIn(type))
export const isOutput = ({ type }: Item): boolean => stringIn(type).endsWith('_output')
export const holdsResult = ({ type }: Item): boolean => SELF_CONTAINED.test(stringIn(type))

/** An approved MCP call goes on under the id of its request for approval. */
export const callIdOf = (item: Item): string => stringIn(item.approval_request_id, item.call_id, item.id)

export const callNameOf = ({ name, type }: Item): string => stringIn(name, stringIn(type).replace(/_call$/, ''))

export function argumentsOf({
  arguments: given,
  input,
  action,
  operation,
  code,
  queries,
  revised_prompt: prompt,
}: Item): string {
  const args = given ?? input ?? action ?? operation ?? { code, queries, prompt }
  return typeof args === 'string' ? args : JSON.stringify(args)
}

export function resultOf(item: Item): { output: string; isError: boolean } {
  const { error, status, type, output, outputs, results, result } = item
  const value = output ?? outputs ?? results ?? (type === 'image_generation_call' ? '' : result) ?? ''
  const pieces = recordsIn(value).map(({ text, logs, stdout, stderr }) =>
    stringIn(text, logs, stringIn(stdout) + stringIn(stderr)),
  )
  return {
    output: error ? (messageIn(error) ?? printed(error)) : pieces.filter(Boolean).join('\n') || printed(value),
    isError: Boolean(error) || status === 'failed',
  }
}

export function pictureIn({ type, result, output_format: format }: Item): Source | undefined {
  const mediaType = `image/${stringIn(format, 'png')}`
  return type === 'image_generation_call' && stringIn(result)
    ? { title: '', mediaType, url: `data:${mediaType};base64,${stringIn(result)}` }
    : undefined
}

export function citationIn(annotation: unknown): Source | undefined {
  const { url, title, filename } = recordOf(annotation)
  return url || filename ? { url: stringIn(url), title: stringIn(title, filename) } : undefined
}

export function textOf({ content }: Item): string {
  return typeof content === 'string'
    ? content
    : recordsIn(content)
        .map(({ text, refusal }) => stringIn(text, refusal))
        .join('')
}
