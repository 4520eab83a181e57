import { Download } from 'lucide-react'
import { type ReactElement, useMemo } from 'react'
import type { Exchange } from '../../transcript/model'
import { type PayloadContext, stopPayload } from '../../transcript/stop-payload'
import { CopyButton } from '../copy-button'
import { download } from '../download'
import { formatCount } from '../format'
import { ScrollBox } from '../scroll-box'
import type { Row } from './trace'

const SHOWN_CHARACTERS = 50_000

type Props = { exchange: Exchange; context: PayloadContext; rows: readonly Row[] }

export function Payload({ exchange, context: { cwd, sessionId }, rows }: Props): ReactElement {
  const json = useMemo(
    () => JSON.stringify(stopPayload(exchange, { cwd, sessionId }), null, 2) as string | undefined,
    [exchange, cwd, sessionId],
  )
  const frames = rows.flatMap(({ data }) => data ?? [])
  const stoppedHere = exchange.end?.kind === 'cancelled' || exchange.end?.kind === 'rejected'
  const differs =
    stoppedHere || rows.some(({ events }) => events.some((event) => event.type === 'revise' && !event.moved))
  // ACP is lines of JSON-RPC, and the other protocols are event streams.
  const isLines = frames[0]?.includes('"jsonrpc"')
  const save = (): void =>
    download(
      `exchange-${exchange.index + 1}.${isLines ? 'jsonl' : 'sse'}`,
      frames.map((data) => (isLines ? `${data}\n` : `data: ${data.replaceAll('\n', '\ndata: ')}\n\n`)),
    )

  return (
    <div className="flex min-h-0 flex-col gap-3 p-4">
      {json ? (
        <div className="panel flex min-h-0 flex-col">
          <div className="flex items-center justify-between border-b border-line py-0.5 ps-3 pe-1 text-xs text-soft">
            {json.length > SHOWN_CHARACTERS
              ? 'The start of the Stop payload. Copying takes all of it.'
              : 'Stop payload'}
            <CopyButton label="Copy the payload" text={() => json} />
          </div>
          <ScrollBox label="Stop payload" className="px-3 py-2">
            <pre className="text-code whitespace-pre-wrap wrap-anywhere">{json.slice(0, SHOWN_CHARACTERS)}</pre>
          </ScrollBox>
        </div>
      ) : (
        <p className="text-soft">The payload is made when the exchange ends.</p>
      )}
      <div className="flex items-center gap-3 text-soft">
        <button type="button" className="button" disabled={frames.length === 0} onClick={save}>
          <Download />
          Download the raw stream
        </button>
        {frames.length > 0 ? formatCount(frames.length, 'frame') : 'No frames were streamed here.'}
      </div>
      {differs && frames.length > 0 && (
        <p className="text-soft">
          The stream alone reads differently, since{' '}
          {stoppedHere ? 'it does not show that you ended the run' : 'the text was corrected from the stored session'}.
          The conversation’s log has everything.
        </p>
      )}
    </div>
  )
}
