import type { ReactElement } from 'react'
import type { Insights } from '../../engine/api/audit-contract'
import { ScrollBox } from '../scroll-box'
import { compact, dollars, sumOfKnown, whole } from './figures'

type Props = { people: NonNullable<Insights['people']>; onPick: (person: string) => void }

export function PeopleTable({ people, onPick }: Props): ReactElement {
  return (
    <section aria-label="By person" className="panel grid grid-cols-1 gap-2 p-4">
      <h2 className="font-semibold">By person</h2>
      <ScrollBox label="The figures of each person" className="max-h-72">
        <table className="w-full text-end text-small whitespace-nowrap tabular-nums">
          <thead className="sticky top-0 bg-card text-xs text-soft">
            <tr>
              {['Person', 'Exchanges', 'Failed', 'Tokens', 'Cost'].map((name) => (
                <th key={name} scope="col" className="py-1.5 ps-4 font-medium first:ps-0 first:text-start">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {people.map(({ person, exchanges, endings, inputTokens, outputTokens, cost }) => (
              <tr key={person} className="border-t border-line">
                <th scope="row" className="py-1 text-start font-normal">
                  <button type="button" className="text-button" onClick={() => onPick(person)}>
                    {person}
                  </button>
                </th>
                <td>{whole(exchanges)}</td>
                <td>{whole(endings.failed ?? 0)}</td>
                <td>{compact(sumOfKnown(inputTokens.sum, outputTokens.sum))}</td>
                <td className="ps-4">{dollars(cost.sum, cost.covered < exchanges)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollBox>
    </section>
  )
}
