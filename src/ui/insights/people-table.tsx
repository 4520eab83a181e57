import type { ReactElement } from 'react'
import type { Insights } from '../../engine/api/audit-contract'
import { compact, dollars, sumOfKnown, whole } from './figures'
import { FiguresTable } from './figures-table'

const HEAD = ['Person', 'Exchanges', 'Failed', 'Tokens', 'Cost']

type Props = { people: NonNullable<Insights['people']>; onPick: (person: string) => void }

export function PeopleTable({ people, onPick }: Props): ReactElement {
  const rows = people.map(({ person, exchanges, endings, inputTokens, outputTokens, cost }) => [
    person,
    whole(exchanges),
    whole(endings.failed ?? 0),
    compact(sumOfKnown(inputTokens.sum, outputTokens.sum)),
    dollars(cost.sum, cost.covered < exchanges),
  ])
  return (
    <section aria-label="By person" className="panel grid grid-cols-1 gap-2 p-4">
      <h2 className="font-semibold">By person</h2>
      <FiguresTable label="The figures of each person" table={{ head: HEAD, rows }} onPick={onPick} />
    </section>
  )
}
