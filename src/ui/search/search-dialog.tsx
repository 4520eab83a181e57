import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Search } from 'lucide-react'
import { type ReactElement, useEffect, useState } from 'react'
import { flushSync } from 'react-dom'
import { useLocation } from 'wouter'
import { useChat } from '../../chat/chat'
import type { SearchHit, SearchResults } from '../../engine/api/contract'
import { isEnter } from '../enter-key'
import { useFindRequest } from '../find/find-request'
import { formatCount } from '../format'
import { Marked } from '../marked'
import { Modal } from '../modal'
import { PickField } from '../pick-field'
import { type Pick, PickList, usePicking } from '../pick-list'

const PLACES = { answer: 'Answer', title: 'Title', prompt: 'Prompt', activity: 'Activity' }
const THIS_YEAR = new Date().getFullYear()
const WHILE_INDEXING_MS = 250

function Hit({ hit: { title, place, at, snippet } }: { hit: SearchHit }): ReactElement {
  const date = new Date(at)
  const year = date.getFullYear() === THIS_YEAR ? undefined : 'numeric'
  return (
    <span className="grid min-w-0 grow grid-cols-1 gap-0.5">
      <span className="flex items-baseline gap-3">
        <span dir="auto" className="truncate font-medium">
          {place === 'title' ? <Marked parts={snippet} /> : title}
        </span>
        <span className="ms-auto shrink-0 text-xs text-soft">
          {PLACES[place]} · {date.toLocaleDateString('en', { day: 'numeric', month: 'short', year })}
        </span>
      </span>
      {place !== 'title' && (
        <span className="line-clamp-2 text-small text-soft wrap-anywhere">
          <Marked parts={snippet} />
        </span>
      )}
    </span>
  )
}

function summaryOf(query: string, results?: SearchResults): string {
  const { hits = [], more, unindexed = 0 } = results ?? {}
  if (!query.trim()) return 'Answers come first, then titles, prompts and activity.'
  if (unindexed > 0 || !results)
    return `Still reading ${unindexed ? formatCount(unindexed, 'conversation') : 'conversations'}…`
  if (hits.length === 0) return 'Nothing matches.'
  return more ? `The best ${hits.length}. Add a word to narrow them down.` : formatCount(hits.length, 'result')
}

/** The last query is offered again, since the first result may not have been the right one. */
let lastQuery = ''

export function SearchDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { client } = useChat()
  const [query, setQuery] = useState(lastQuery)
  const [, navigate] = useLocation()
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['search', query],
    queryFn: ({ signal }) =>
      client.request<SearchResults>('GET', `/search?${new URLSearchParams({ q: query })}`, undefined, signal),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => Boolean(state.data?.unindexed) && WHILE_INDEXING_MS,
    gcTime: 0,
  })
  const picks = (data?.hits ?? []).map(
    (hit): Pick => ({
      key: `${hit.id}:${hit.exchange}`,
      content: <Hit hit={hit} />,
      choose() {
        const { id, exchange, place, find } = hit
        flushSync(onClose)
        navigate(`/c/${id}?exchange=${exchange}`)
        useFindRequest.setState({ request: { id, index: exchange - 1, place, text: place === 'title' ? '' : find } })
      },
    }),
  )
  const { active, field, onKeyDown } = usePicking('search', picks, query)
  // The list still shows the last query's results for a moment, so an Enter in that moment waits for the new ones.
  const [enteredOn, setEnteredOn] = useState<string>()
  const first = enteredOn === query && !isPlaceholderData ? picks[0] : undefined
  useEffect(() => {
    if (!first) return undefined
    const timer = setTimeout(first.choose)
    return () => clearTimeout(timer)
  }, [first])
  const waits = isPlaceholderData && picks.length === 0
  return (
    <Modal label="Search" onClose={onClose} className="dialog-top w-[min(42rem,100%-2rem)]">
      <PickField
        field={field}
        hasPicks={picks.length > 0}
        Icon={Search}
        aria-label="Search"
        placeholder="Search all conversations"
        value={query}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setQuery((lastQuery = target.value))}
        onKeyDown={(event) => (isEnter(event) && (isPlaceholderData || !data) ? setEnteredOn(query) : onKeyDown(event))}
        onClose={onClose}
      />
      <PickList
        id="search"
        label="Results"
        picks={picks}
        active={active}
        className="max-h-[min(32rem,60dvh)] border-b border-line"
      />
      <p role="status" className={`px-4 py-2.5 text-xs ${error ? 'text-bad' : 'text-soft'}`}>
        {error?.message ?? (waits && query.trim() ? 'Searching…' : summaryOf(query, data))}
      </p>
    </Modal>
  )
}
