import { Download } from 'lucide-react'
import type { ReactElement } from 'react'
import { useExport } from '../../chat/insights'
import { download } from '../download'
import { Notice } from '../notice'

const FORMATS = [
  ['csv', 'CSV'],
  ['jsonl', 'JSON Lines'],
] as const

export function ExportButtons({ query, isEmpty }: { query: string; isEmpty: boolean }): ReactElement {
  const { mutate, isPending, error } = useExport(query)
  return (
    <div className="flex flex-wrap items-center gap-2">
      {FORMATS.map(([format, name]) => (
        <button
          key={format}
          type="button"
          className="button"
          disabled={isEmpty}
          onClick={() =>
            isPending || mutate(format, { onSuccess: (file) => download(`upshot-audit.${format}`, [file]) })
          }
        >
          <Download />
          Export {name}
        </button>
      ))}
      {error && <Notice alert level="error" text={error.message} />}
    </div>
  )
}
