import { type ReactElement, type SyntheticEvent, useLayoutEffect, useRef, useState } from 'react'
import { useKept } from '../../chat/use-kept'
import { isSecret } from '../../transcript/secret-field'
import { Notice } from '../notice'
import { ScrollBox } from '../scroll-box'
import { AskHeading, type AskProps } from './ask-heading'
import { FormControl } from './form-control'
import { contentOf, fieldsOf, isListed, isOwnAnswer } from './form-fields'
import { problemIn } from './form-problems'
import { OptionList } from './option-list'

/** What each field holds, by its position. A secret's place is empty. */
type Typed = string[][]

/** Secrets are kept only in memory, while the person visits another conversation. */
const WITH_SECRETS = new WeakMap<object, Typed>()

function refill(form: HTMLFormElement, typed: Typed): void {
  for (const control of form.querySelectorAll<HTMLInputElement>('[name]')) {
    const values = typed[Number(control.name)] ?? []
    if (control.type === 'checkbox' || control.type === 'radio') control.checked = values.includes(control.value)
    else control.value = values[0] ?? ''
  }
}

export function FormAsk({ ask, draftKey, onReply }: AskProps<'form'> & { draftKey: string }): ReactElement {
  const fields = fieldsOf(ask.schema)
  const [problem, setProblem] = useState<string>()
  const [problems, setProblems] = useState<(string | undefined)[]>([])
  const [kept, keep] = useKept<Typed>(draftKey)
  const [initial] = useState(WITH_SECRETS.get(ask) ?? kept)

  const form = useRef<HTMLFormElement>(null)
  useLayoutEffect(() => {
    if (form.current && initial) refill(form.current, initial)
  }, [initial])

  function read(element: HTMLFormElement): { typed: Typed; found: (string | undefined)[] } {
    const data = new FormData(element)
    const typed = fields.map((_, index) => data.getAll(String(index)) as string[])
    const found = fields.map((field, index) => {
      // Half a number or date has no value, so only the browser knows of it.
      const control = element.querySelector<HTMLInputElement>(`[name="${index}"]`)
      return control?.validity.badInput ? control.validationMessage : problemIn(field, typed[index] ?? [], ask.schema)
    })
    return { typed, found }
  }

  function onChange({ currentTarget, target }: SyntheticEvent<HTMLFormElement>): void {
    const { typed, found } = read(currentTarget)
    WITH_SECRETS.set(ask, typed)
    keep(fields.map(({ key, schema }, index) => (isSecret(key, schema) ? [] : (typed[index] ?? []))))
    const changed = Number((target as HTMLInputElement).name)
    setProblems(found.map((next, index) => (index === changed || problems[index] ? next : undefined)))
  }

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault()
    const { found } = read(event.currentTarget)
    setProblems(found)
    const first = found.findIndex(Boolean)
    if (first >= 0) return event.currentTarget.querySelector<HTMLElement>(`[name="${first}"]`)?.focus()
    try {
      onReply({ decision: 'approve', content: contentOf(fields, new FormData(event.currentTarget)) })
      setProblem(undefined)
    } catch (error) {
      setProblem((error as Error).message)
    }
  }

  return (
    <form ref={form} onSubmit={submit} onChange={onChange} noValidate className="grid grid-cols-1 gap-2.5">
      <AskHeading agent={ask.agent}>has a question{ask.title && `: ${ask.title}`}</AskHeading>
      <ScrollBox
        label="The question"
        className="panel more-below relative grid max-h-[50dvh] grid-cols-1 gap-3 px-3 py-2.5"
      >
        <p dir="auto" className="whitespace-pre-wrap wrap-anywhere">
          {ask.message}
        </p>
        {fields.map((field, index) =>
          isListed(field) ? (
            <OptionList key={field.key} field={field} name={String(index)} problem={problems[index]} />
          ) : (
            <FormControl
              key={field.key}
              field={field}
              name={String(index)}
              problem={problems[index]}
              isCompact={isOwnAnswer(field, fields[index - 1])}
            />
          ),
        )}
      </ScrollBox>
      {problem && <Notice alert level="error" text={problem} />}
      <div className="flex justify-between gap-2">
        <button type="submit" className="button button-main">
          Submit
        </button>
        <button type="button" className="button" onClick={() => onReply({ decision: 'reject' })}>
          Decline
        </button>
      </div>
    </form>
  )
}
