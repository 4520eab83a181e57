import { ArrowLeft, FileUp } from 'lucide-react'
import type { ReactElement } from 'react'
import { Link } from 'wouter'
import { Brand } from '../ui/sidebar/brand'
import { HANDS_ON } from './hands-on/stories'
import { GROUPS } from './stories/catalog'
import type { Story } from './story'

const LISTED: readonly { name: string; stories: readonly Pick<Story, 'id' | 'title' | 'notes'>[] }[] = [
  ...GROUPS.slice(0, 1),
  { name: 'Try it yourself', stories: HANDS_ON },
  ...GROUPS.slice(1),
]

type Props = { openId?: string; filter: string; onFilter: (filter: string) => void; onNavigate: () => void }

function reveal(item: HTMLElement | null): void {
  item?.scrollIntoView({ block: 'nearest' })
}

export function StoryList({ openId, filter, onFilter, onNavigate }: Props): ReactElement {
  const words = filter.toLowerCase().split(/\s+/)
  const groups = LISTED.map(({ name, stories }) => ({
    name,
    stories: stories.filter(({ title, notes }) =>
      words.every((word) => `${name} ${title} ${notes}`.toLowerCase().includes(word)),
    ),
  })).filter(({ stories }) => stories.length > 0)
  const link = (id: string): { href: string; className: string; onClick: () => void; 'aria-current'?: 'page' } => ({
    href: `/demo/${id}`,
    className: 'side-item',
    onClick: onNavigate,
    'aria-current': id === openId ? 'page' : undefined,
  })

  return (
    <div className="flex h-full flex-col bg-side pt-2.5">
      <nav aria-label="Upshot">
        <Brand />
        <div className="mx-2.5 mt-1">
          <Link href="/" className="side-item">
            <ArrowLeft />
            Back to the chat
          </Link>
          <Link {...link('replay')}>
            <FileUp />
            Replay a file
          </Link>
        </div>
      </nav>
      <nav aria-label="Stories" className="flex min-h-0 grow flex-col">
        <div className="mx-2.5 mt-2.5 mb-1">
          <input
            type="search"
            aria-label="Filter the stories"
            placeholder="Filter the stories"
            value={filter}
            onChange={({ target }) => onFilter(target.value)}
            className="field"
          />
        </div>
        <div className="overflow-y-auto px-2.5 pb-3">
          {groups.length === 0 && <p className="m-2 text-small text-soft">No story matches.</p>}
          {groups.map(({ name, stories }) => (
            <div key={name}>
              <h2 className="mx-2 mt-3.5 mb-1 text-xs font-semibold text-soft">{name}</h2>
              <ul>
                {stories.map(({ id, title }) => (
                  <li key={id} ref={id === openId ? reveal : undefined}>
                    <Link {...link(id)}>{title}</Link>
                  </li>
                ))}
              </ul>
            </div>
          ))}
        </div>
      </nav>
    </div>
  )
}
