import type { BackendOptions } from './backend'

const COMES_BACK_SOON = /retry in|per.?minute/i
const OUT_OF_CREDIT =
  /insufficient.(quota|credit|funds|balance)|exceeded your current quota|quota exceeded|usage.limit|key limit exceeded|credit balance|out of credit|budget has been exceeded/i
const MISSING_MODEL =
  /\bmodels?\b[^:"]*(not (be )?found|not exist|not available|not loaded)|(unknown|invalid|no such|not a valid) model|model_not_found|DeploymentNotFound|no endpoints found for|"model: /i
/** A detail that only repeats the status. */
const STATUS_TEXT =
  /^(\d{3}:? ?)?(not found|method not allowed|forbidden|unauthorized|bad (request|gateway)|internal server error)?\.?$/i

export function isHtml(response: Response): boolean {
  return /html/i.test(response.headers.get('content-type') ?? '')
}

/** Whether an error's body says that the model is missing. The address is then right, whatever the status says. */
export function lacksModel(body: string): boolean {
  return MISSING_MODEL.test(body.replace(/\\"|(?<=\w):(?=\w)/g, ''))
}

/** https://www.rfc-editor.org/rfc/rfc9110#field.retry-after */
export function secondsToRetry({ headers }: Response, now: number): number {
  const header = headers.get('retry-after') ?? ''
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - now) / 1000
  return seconds > 0 ? seconds : 0
}

function whenToRetry(seconds: number): string {
  if (seconds === 0) return 'in a while'
  const [amount, unit] = seconds > 120 ? [Math.ceil(seconds / 60), 'minute'] : [Math.ceil(seconds), 'second']
  return `in ${amount} ${unit}${amount === 1 ? '' : 's'}`
}

function adviceFor({ headers = {}, now }: BackendOptions, response: Response, body: string): string {
  const { status } = response
  if (status === 401) {
    const had = Object.keys(headers).length > 0 ? 'it did not accept the one given' : 'none was given'
    return `It needs a valid token or API key, and ${had}. Give one in Connect, or with --header 'Authorization: Bearer \${TOKEN}', which reads the variable TOKEN.`
  }
  if (status === 402 || (OUT_OF_CREDIT.test(body) && !COMES_BACK_SOON.test(body)))
    return "The account's quota or credit is used up, so check its plan and billing."
  if (status < 500 && lacksModel(body)) return 'Choose another model, or make this one available on the server.'
  if (status === 429 || (status === 503 && response.headers.has('retry-after')))
    return `It ${status === 429 ? 'has had too many requests' : 'is not ready'}. Try again ${whenToRetry(secondsToRetry(response, now()))}.`
  if (status === 403) return 'It refuses this client. Check the token, and which hosts the server allows.'
  if (status === 404 || status === 405) return "Check that this is the address of the agent's API, and its protocol."
  if (status === 422)
    return 'Check its protocol, which --protocol can name. To send a field that it needs, set "body" in [[backends]].'
  if (status === 409)
    return 'This session is busy with another run. Try again when that has ended, or start a new conversation.'
  if (status === 413) return 'The message is too large. Shorten it, or put the text in a file that the agent can read.'
  if (status === 400 && /context.(size|length|window)/i.test(body))
    return 'The whole conversation counts, so shorten the message or start a new conversation.'
  if (isHtml(response))
    return 'That is a page of HTML, so it may come from a proxy. Check that the agent behind it is running.'
  return "The server's log may say more."
}

/** The server's own cause, then its status, then what to do. `detail` is the cause in `body`. */
export function describeHttpError(options: BackendOptions, response: Response, detail: string, body: string): string {
  const { url } = options
  if (response.status < 400)
    return `${url} redirects elsewhere, and Upshot follows no redirect. Connect to the final address.`
  const advice = adviceFor(options, response, body)
  if (STATUS_TEXT.test(detail) || isHtml(response))
    return `${url} answered ${response.status}${detail && ` (${detail.replace(/\.$/, '')})`}. ${advice}`
  return `${detail}${/[.!?…]$/.test(detail) ? '' : '.'} ${url} answered ${response.status}. ${advice}`
}
