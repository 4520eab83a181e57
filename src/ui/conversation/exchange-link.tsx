import { Link2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { useExchangeLink } from './use-exchange-link'

export function ExchangeLink({ id, index }: { id: string; index: number }): ReactElement {
  const copyLink = useExchangeLink(id)
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-label="Copy link"
      title="Copy a link to this exchange"
      onClick={() => copyLink(index)}
      className="icon-button absolute start-full top-1 ms-1 opacity-0 group-hover/slot:opacity-100 hover:opacity-100 @max-3xl:hidden pointer-coarse:hidden"
    >
      <Link2 />
    </button>
  )
}
