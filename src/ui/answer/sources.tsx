import { File } from 'lucide-react'
import type { ReactElement } from 'react'
import { fromBase64 } from '../../transcript/base64'
import type { Source } from '../../transcript/events'
import { download } from '../download'
import { Image } from '../markdown/image'
import { Link } from '../markdown/link'

/** Image types that cannot hold script. */
const INLINE_PICTURE = /^data:image\/(png|jpeg|gif|webp|avif);base64,/
const BASE64 = /^data:[^,]*;base64,/

function bytesOf(url: string): BlobPart {
  const data = url.slice(url.indexOf(',') + 1)
  return BASE64.test(url) ? fromBase64(data) : decodeURIComponent(data)
}

function Item({ title, url = '', mediaType }: Source): ReactElement {
  if (INLINE_PICTURE.test(url)) return <img src={url} alt={title} className="max-h-72 rounded-lg" />
  if (url.startsWith('data:'))
    return (
      <button type="button" className="button" onClick={() => download(title, [bytesOf(url)])}>
        <File />
        <bdi>{title}</bdi>
      </button>
    )
  if (mediaType?.startsWith('image/')) return <Image src={url} alt={title} title={undefined} />
  return (
    <Link href={url} title={undefined} label={title} holdsImage={false}>
      <bdi>{title}</bdi>
    </Link>
  )
}

/** What the answer cites, and the files that came with it. */
export function Sources({ sources }: { sources: readonly Source[] }): ReactElement {
  const isFile = ({ mediaType, url }: Source): boolean => mediaType !== undefined && url !== undefined
  const [files, cited] = [sources.filter(isFile), sources.filter((it) => !isFile(it))]
  return (
    <div className="grid grid-cols-1 gap-3 text-small [&_a]:text-accent [&_a:hover]:underline">
      {files.length > 0 && (
        <ul aria-label="Files" className="flex flex-wrap items-end gap-2">
          {files.map((file) => (
            <li key={file.url}>
              <Item {...file} />
            </li>
          ))}
        </ul>
      )}
      {cited.length > 0 && (
        <section aria-label="Sources" className="border-t border-line pt-2.5">
          <p className="mb-1 text-xs font-semibold text-soft">Sources</p>
          <ol className="list-decimal space-y-0.5 ps-5 wrap-anywhere marker:text-soft">
            {cited.map((source) => (
              <li key={source.url ?? source.title}>
                <Item {...source} />
              </li>
            ))}
          </ol>
        </section>
      )}
    </div>
  )
}
