import { type ReactNode, useContext } from 'react'
import { useChangeSet } from '../../chat/project'
import type { ChangesProps } from '../environment'
import { formatCount } from '../format'
import { Notice } from '../notice'
import { caveatsOf } from './caveats'
import { FileLabel } from './file-label'
import { ReviewContext } from './review-context'

const MOST_LISTED = 6

/** What an exchange changed on disk. `children` stand in where the snapshots show nothing, as for an ignored file. */
export function TrueChanges({ id, exchange, children }: ChangesProps): ReactNode {
  const review = useContext(ReviewContext)
  const { data, isPending } = useChangeSet(id, exchange)
  if (isPending) return null
  if (!data?.files?.length)
    return (
      <>
        {children}
        {data?.problem && <Notice level="info" text={`Upshot has no snapshot of this exchange: ${data.problem}.`} />}
      </>
    )
  const { files } = data
  const caveats = caveatsOf(data)
  return (
    <div role="group" aria-label="Changed files" className="panel divide-y divide-line text-small text-soft">
      <p className="flex min-h-8 items-center justify-between px-3 text-xs">
        Changed {formatCount(files.length, 'file')}
        <button type="button" className="text-button" onClick={() => review?.({ exchange })}>
          {files.length > MOST_LISTED ? 'Review all' : 'Review'}
        </button>
      </p>
      <ul className="divide-y divide-line">
        {files.slice(0, MOST_LISTED).map((file) => (
          <li key={file.path}>
            <button
              type="button"
              title={file.path}
              onClick={() => review?.({ exchange, path: file.path })}
              className="step-row min-h-8 rounded-none px-3 -outline-offset-2 hover:bg-shade pointer-coarse:min-h-10"
            >
              <FileLabel file={file} />
            </button>
          </li>
        ))}
      </ul>
      {caveats.length > 0 && <p className="px-3 py-1.5 text-xs">{caveats.join(' ')}</p>}
    </div>
  )
}
