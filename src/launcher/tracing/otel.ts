import { AsyncLocalStorage } from 'node:async_hooks'
import {
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  SpanKind,
  trace,
} from '@opentelemetry/api'
import { W3CTraceContextPropagator } from '@opentelemetry/core'
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto'
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources'
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base'
import { version } from '../../../package.json'
import { withTimeout } from '../../backends/with-timeout'
import type { Environment } from '../credentials'
import { writeSpans } from './spans'
import type { HostTracing } from './start-tracing'

const CLOSE_MS = 1000
/** All the spans of an exchange arrive at once, and the SDK's own queue holds only 2,048. */
const QUEUE_SIZE = 32_768

/** The SDK reads its settings from `process.env` as it is set up, and `upshot run` may have brought other values. */
function withEnvironment<Result>(env: Environment, setUp: () => Result): Result {
  const own = process.env
  process.env = env
  try {
    return setUp()
  } finally {
    process.env = own
  }
}

export function createTracing(env: Environment, protocol: 'http/protobuf' | 'http/json'): HostTracing {
  const provider = withEnvironment(env, () => {
    const named = resourceFromAttributes({ 'service.name': 'upshot', 'service.version': version })
    const exporter = protocol === 'http/json' ? new JsonExporter() : new ProtobufExporter()
    return new BasicTracerProvider({
      resource: defaultResource()
        .merge(named)
        .merge(detectResources({ detectors: [envDetector] })),
      spanProcessors: [
        new BatchSpanProcessor(exporter, env.OTEL_BSP_MAX_QUEUE_SIZE ? {} : { maxQueueSize: QUEUE_SIZE }),
      ],
    })
  })
  const tracer = provider.getTracer('upshot', version)
  const propagator = new W3CTraceContextPropagator()
  const current = new AsyncLocalStorage<Context>()
  // A CI job passes its own trace on in these variables.
  const parent = propagator.extract(
    ROOT_CONTEXT,
    { traceparent: env.TRACEPARENT, tracestate: env.TRACESTATE },
    defaultTextMapGetter,
  )
  const withContent = /^(true|span_only|span_and_event)$/i.test(
    env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? '',
  )
  return {
    begin(startTime) {
      const root = tracer.startSpan('invoke_agent', { kind: SpanKind.CLIENT, startTime: new Date(startTime) }, parent)
      return {
        within: (work) => current.run(trace.setSpan(ROOT_CONTEXT, root), work),
        end(traced) {
          writeSpans(tracer, root, traced, withContent)
          provider.forceFlush().catch(() => {})
        },
      }
    },
    headers() {
      const headers = {}
      propagator.inject(current.getStore() ?? ROOT_CONTEXT, headers, defaultTextMapSetter)
      return headers
    },
    close: () =>
      withTimeout(
        CLOSE_MS,
        provider.shutdown().catch(() => {}),
      ),
  }
}
