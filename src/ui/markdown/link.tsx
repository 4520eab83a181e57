import type { ReactElement, ReactNode } from 'react'
import { linkTarget, undisclosedHost } from './destination'

interface Props {
  href: string
  title: string | undefined
  label: string
  /** An image's placeholder is a button, which may not sit inside a link. */
  holdsImage: boolean
  children: ReactNode
}

export function Link({ href, title, label, holdsImage, children }: Props): ReactElement {
  const url = linkTarget(href)
  if (!url) return <span title={href}>{children}</span>
  const place = undisclosedHost(url, holdsImage ? '' : label)
  return (
    <>
      {holdsImage && children}
      <a href={url.href} title={title} target="_blank" rel="noopener noreferrer">
        {!holdsImage && children}
        {place && (
          <span className="md-place">
            {' '}
            <bdi>({place})</bdi>
          </span>
        )}
      </a>
    </>
  )
}
