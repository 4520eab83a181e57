import { BackendError, causeOf } from '../../backends/backend'
import type { Problem } from './contract'

/** A request that the engine will not carry out. The message is fit to show as it is. */
export class ApiError extends Error {
  readonly status: 400 | 401 | 403 | 404 | 409 | 413 | 429 | 503 | 507
  readonly code: string

  constructor(status: ApiError['status'], code: string, message: string) {
    super(message)
    this.status = status
    this.code = code
  }
}

export function writtenElsewhere(): ApiError {
  return new ApiError(409, 'elsewhere', 'Another tab is running this conversation. Use that tab, or close it.')
}

export function problemOf(error: unknown): Problem {
  if (error instanceof ApiError || error instanceof BackendError) return { code: error.code, message: error.message }
  return { code: 'error', message: `Upshot failed: ${causeOf(error)}` }
}
