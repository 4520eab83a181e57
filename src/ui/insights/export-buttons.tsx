import { Download } from 'lucide-react'
import type { ReactElement } from 'react'
import { useExport } from '../../chat/insights'
import { Notice } from '../notice'

const FORMATS = [
  ['csv', 'CSV'],
  ['jsonl', 'JSON Lines'],
] as const

function save(href: string, name: string): void {
  Object.assign(document.createElement('a'), { href, download: name }).click()
  URL.revokeObjectURL(href)
}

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
          onClick={() => isPending || mutate(format, { onSuccess: (href) => save(href, `upshot-audit.${format}`) })}
        >
          <Download />
          Export {name}
        </button>
      ))}
      {error && <Notice alert level="error" text={error.message} />}
    </div>
  )
}
