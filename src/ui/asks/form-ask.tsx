import { type ReactElement, type SyntheticEvent, useState } from 'react'
import { Notice } from '../notice'
import { ScrollBox } from '../scroll-box'
import { AskHeading, type AskProps } from './ask-heading'
import { FormControl } from './form-control'
import { contentOf, fieldsOf } from './form-fields'

export function FormAsk({ ask, onReply }: AskProps<'form'>): ReactElement {
  const fields = fieldsOf(ask.schema)
  const [problem, setProblem] = useState<string>()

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
    <form onSubmit={submit} className="grid grid-cols-1 gap-2.5">
      <AskHeading agent={ask.agent}>has a question{ask.title && `: ${ask.title}`}</AskHeading>
      <ScrollBox label="The question" className="panel more-below grid max-h-[44dvh] grid-cols-1 gap-3 px-3 py-2.5">
        <p dir="auto" className="whitespace-pre-wrap wrap-anywhere">
          {ask.message}
        </p>
        {fields.map((field, index) => (
          <FormControl key={field.key} field={field} name={String(index)} />
        ))}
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
