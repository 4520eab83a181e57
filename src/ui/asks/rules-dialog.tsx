import { type ReactElement, type ReactNode, useRef } from 'react'
import { useRemoveRule, useRules } from '../../chat/rules'
import { Dialog } from '../dialog'
import { Notice } from '../notice'

const VERBS = { deny: ['Deny', 'text-bad'], ask: ['Ask', 'text-wait'], allow: ['Allow', 'text-accent'] }

type Row = { kind: keyof typeof VERBS; rule: string }

function Section({
  title,
  rows,
  onRemove,
}: {
  title: string
  rows: Row[]
  onRemove?: (rule: string) => void
}): ReactNode {
  if (rows.length === 0) return null
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-1.5">
      <h3 className="truncate text-xs text-soft">{title}</h3>
      <ul className="panel divide-y divide-line">
        {rows.map(({ kind, rule }) => (
          <li key={kind + rule} className="flex min-h-9 items-center gap-3 px-3 py-1">
            <span className={`w-9 shrink-0 text-xs font-medium ${VERBS[kind][1]}`}>{VERBS[kind][0]}</span>
            <code className="min-w-0 grow text-code wrap-anywhere">{rule}</code>
            {onRemove && (
              <button
                type="button"
                aria-label={`Remove ${rule}`}
                className="text-button shrink-0"
                onClick={() => onRemove(rule)}
              >
                Remove
              </button>
            )}
          </li>
        ))}
      </ul>
    </section>
  )
}

const rowsOf = (kind: Row['kind'], rules: readonly string[] = []): Row[] =>
  [...new Set(rules)].map((rule) => ({ kind, rule }))

export function RulesDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { data, error } = useRules()
  const removing = useRemoveRule()
  const intro = useRef<HTMLParagraphElement>(null)
  function remove(rule: string, conversation?: string): void {
    // The button is about to unmount, and the focus must stay in the dialog.
    intro.current?.focus()
    removing.mutate({ rule, conversation })
  }
  const configured = (['deny', 'ask', 'allow'] as const).flatMap((kind) => rowsOf(kind, data?.configured[kind]))
  const isEmpty = data && configured.length + data.saved.length + data.conversations.length === 0
  const problem = error ?? removing.error
  return (
    <Dialog title="Approval rules" onClose={onClose}>
      <p ref={intro} tabIndex={-1} className="text-small text-soft outline-none">
        {isEmpty
          ? 'There are no rules yet. An approval offers one for its call, and [permissions] in the configuration can also deny calls.'
          : 'Deny wins over ask, and ask over allow. You decide any call that no rule covers.'}
      </p>
      <Section title="From the configuration" rows={configured} />
      <Section title="Made for good" rows={rowsOf('allow', data?.saved)} onRemove={remove} />
      {data?.conversations.map(({ id, title, rules }) => (
        <Section key={id} title={`In “${title}”`} rows={rowsOf('allow', rules)} onRemove={(rule) => remove(rule, id)} />
      ))}
      {problem && <Notice alert level="error" text={problem.message} />}
    </Dialog>
  )
}
