import { type ReactElement, useState } from 'react'
import { fromBase64 } from '../../transcript/base64'
import type { Picture } from '../../transcript/events'
import { download } from '../download'
import { useBlob } from '../use-blob'

const SHOWN_TYPES = /^image\/(png|jpeg|gif|webp|avif|bmp|svg)(?:\+xml)?$/

/** The bytes came with the result, and an `img` neither runs an SVG's scripts nor fetches what it names. */
function Figure({ image: { mediaType, data }, number }: { image: Picture; number: number }): ReactElement {
  const [size, setSize] = useState<string>()
  const [broken, setBroken] = useState(false)
  const extension = SHOWN_TYPES.exec(mediaType)?.[1]
  if (!extension || broken)
    return <p className="px-3 py-1.5 text-xs wrap-anywhere">An image ({mediaType}) that cannot be shown.</p>
  const save = (): void => download(`image-${number}.${extension}`, [fromBase64(data)])
  return (
    <figure>
      <img
        src={`data:${mediaType};base64,${data}`}
        alt={`Result ${number} of this step`}
        onLoad={({ currentTarget }) => setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
        onError={() => setBroken(true)}
        className="mx-auto max-h-96 max-w-full object-contain px-3 pt-3"
      />
      <figcaption className="flex items-center justify-between px-3 py-1 text-xs">
        {extension.toUpperCase()} {size}
        <button type="button" className="text-button" onClick={save}>
          Download image
        </button>
      </figcaption>
    </figure>
  )
}

type StoredProps = { conversationId: string; blobId: string; mediaType: string; number: number }

/** A large picture is stored apart from the log, and is read only while it is on the page. */
function StoredFigure({ conversationId, blobId, mediaType, number }: StoredProps): ReactElement {
  const { data, error } = useBlob(conversationId, blobId)
  if (data !== undefined) return <Figure image={{ mediaType, data }} number={number} />
  if (error) return <p className="px-3 py-1.5 text-xs">The image cannot be shown. {error}</p>
  return <p className="grid h-40 place-items-center text-xs">Loading the image…</p>
}

export function Pictures({
  conversationId,
  images,
}: {
  conversationId: string
  images: readonly Picture[]
}): ReactElement[] {
  return images.map((image, index) =>
    image.id ? (
      <StoredFigure
        key={index}
        conversationId={conversationId}
        blobId={image.id}
        mediaType={image.mediaType}
        number={index + 1}
      />
    ) : (
      <Figure key={index} image={image} number={index + 1} />
    ),
  )
}
