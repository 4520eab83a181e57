import { type ReactElement, type SyntheticEvent, useLayoutEffect, useRef, useState } from 'react'
import { Notice } from '../notice'
import { ScrollBox } from '../scroll-box'
import { AskHeading, type AskProps } from './ask-heading'
import { FormControl } from './form-control'
import { contentOf, fieldsOf, isListed, isOwnAnswer } from './form-fields'
import { OptionList } from './option-list'

/** Typed values are kept while the person visits another conversation. They may be secret, so they stay in memory. */
const TYPED = new WeakMap<object, FormData>()

function refill(form: HTMLFormElement, data: FormData): void {
  for (const control of form.querySelectorAll<HTMLInputElement>('[name]')) {
    const values = data.getAll(control.name) as string[]
    if (control.type === 'checkbox' || control.type === 'radio') control.checked = values.includes(control.value)
    else control.value = values[0] ?? ''
  }
}

export function FormAsk({ ask, onReply }: AskProps<'form'>): ReactElement {
  const fields = fieldsOf(ask.schema)
  const [problem, setProblem] = useState<string>()

  const form = useRef<HTMLFormElement>(null)
  useLayoutEffect(() => {
    const typed = TYPED.get(ask)
    if (form.current && typed) refill(form.current, typed)
  }, [ask])

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault()
    try {
      onReply({ decision: 'approve', content: contentOf(fields, new FormData(event.currentTarget)) })
      setProblem(undefined)
    } catch (error) {
      setProblem((error as Error).message)
    }
  }

  return (
    <form
      ref={form}
      onSubmit={submit}
      onChange={({ currentTarget }) => TYPED.set(ask, new FormData(currentTarget))}
      className="grid grid-cols-1 gap-2.5"
    >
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
            <OptionList key={field.key} field={field} name={String(index)} />
          ) : (
            <FormControl
              key={field.key}
              field={field}
              name={String(index)}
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
