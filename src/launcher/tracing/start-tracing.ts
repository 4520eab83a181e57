import type { Tracing } from '../../engine/tracing/tracing'
import type { Environment } from '../credentials'

export type HostTracing = Tracing & {
  /** The headers that make a request join the trace that it is sent in, if there is one. */
  headers(): Record<string, string>
  /** Sends what is left, and gives up after a second. */
  close(): Promise<void>
}

/** Loads the SDK only if a variable names a collector. `warn` hears of a setting that cannot be used. */
export async function startTracing(env: Environment, warn: (text: string) => void): Promise<HostTracing | undefined> {
  const isWanted = Object.entries(env).some(
    ([name, value]) => value && /^OTEL_EXPORTER_OTLP_(?!METRICS|LOGS)/.test(name),
  )
  if (!isWanted || /^true$/i.test(env.OTEL_SDK_DISABLED ?? '') || env.OTEL_TRACES_EXPORTER === 'none') return undefined
  const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL || 'http/protobuf'
  if (protocol === 'http/protobuf' || protocol === 'http/json')
    return (await import('./otel')).createTracing(env, protocol)
  warn(
    `no traces are sent, because Upshot does not export over ${protocol}. Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf, with the collector's HTTP port (usually 4318).`,
  )
  return undefined
}
