import { ImageIcon } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { imageSource } from './destination'

/**
 * An image's address can leak conversation text, so nothing is requested before a click. Give this component `src` as
 * its key.
 */
export function Image({ src, alt, title }: { src: string; alt: string; title: string | undefined }): ReactElement {
  const [state, setState] = useState<'waiting' | 'allowed' | 'failed'>('waiting')
  const url = imageSource(src)
  if (!url) return <span>{alt || 'Image'}</span>
  if (state === 'allowed') {
    return (
      <img src={url.href} alt={alt} title={title} referrerPolicy="no-referrer" onError={() => setState('failed')} />
    )
  }
  return (
    <button type="button" className="md-image" title={url.href} onClick={() => setState('allowed')}>
      <ImageIcon />
      <span>
        {alt && <bdi>{alt}</bdi>}{' '}
        <span className="md-place">
          {state === 'failed' ? `Could not load the image from ${url.host}. Try again` : `Load image from ${url.host}`}
        </span>
      </span>
    </button>
  )
}
