import { useMutation } from '@tanstack/react-query'
import { Download, Printer } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { flushSync } from 'react-dom'
import { useChat } from '../../chat/chat'
import { Dialog } from '../dialog'
import { download } from '../download'
import { documentOf, type Scope } from './document'
import { toHtml } from './to-html'
import { toMarkdown } from './to-markdown'

const FORMATS = {
  md: ['Markdown', 'For notes, issues and pull requests'],
  html: ['Web page', 'One file that opens anywhere, and loads nothing'],
  jsonl: ['Log', 'Always everything, with attachments. Upshot imports it back.'],
} as const
const SCOPES = {
  answers: ['Answers only', 'Each prompt and its answer'],
  everything: ['Everything', 'Also reasoning, calls and all that tools printed'],
} as const

type ChoicesProps<Value extends string> = {
  legend: string
  options: Record<Value, readonly [string, string]>
  value: Value
  disabled?: boolean
  onChange: (value: Value) => void
}

function Choices<Value extends string>({
  legend,
  options,
  value,
  disabled,
  onChange,
}: ChoicesProps<Value>): ReactElement {
  return (
    <fieldset disabled={disabled} className="disabled:opacity-60">
      <legend className="mb-1.5 text-xs font-semibold text-soft">{legend}</legend>
      <div className="panel divide-y divide-line">
        {(Object.keys(options) as Value[]).map((key) => (
          <label key={key} className="flex cursor-pointer items-center gap-3 px-3 py-2 has-checked:bg-wash">
            <input
              type="radio"
              name={legend}
              checked={key === value}
              onChange={() => onChange(key)}
              className="size-4 shrink-0 accent-accent"
            />
            <span className="font-medium">
              {options[key][0]} <span className="block text-xs font-normal text-soft">{options[key][1]}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  )
}

export function ExportDialog({ id, title, onClose }: { id: string; title: string; onClose: () => void }): ReactElement {
  const { client, store } = useChat()
  const [format, setFormat] = useState<keyof typeof FORMATS>('md')
  const [scope, setScope] = useState<Scope>('answers')
  const isLog = format === 'jsonl'

  async function content(): Promise<BlobPart> {
    if (isLog) return client.file(`/conversations/${id}/log`)
    const loaded = store.getState().transcripts.get(id)
    if (loaded?.cursor === undefined) throw new Error('The conversation is still loading. Try again in a moment.')
    const exchanges = documentOf(loaded.transcript, scope)
    return (format === 'md' ? toMarkdown : toHtml)(title, exchanges)
  }
  const name =
    title
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 60) ?? 'conversation'
  const save = useMutation({
    mutationFn: async () => download(`${name}.${format}`, [await content()]),
    onSuccess: onClose,
  })

  return (
    <Dialog title="Export" onClose={onClose}>
      <Choices legend="Format" options={FORMATS} value={format} onChange={setFormat} />
      <Choices
        legend="Content"
        options={SCOPES}
        value={isLog ? 'everything' : scope}
        disabled={isLog}
        onChange={setScope}
      />
      {save.error && (
        <p role="alert" className="text-bad">
          {save.error.message}
        </p>
      )}
      <div className="flex flex-wrap justify-between gap-2">
        <button
          type="button"
          className="button"
          onClick={() => {
            flushSync(onClose)
            print()
          }}
        >
          <Printer />
          Print as shown
        </button>
        <button type="button" className="button button-main" onClick={() => save.isPending || save.mutate()}>
          <Download />
          Download
        </button>
      </div>
    </Dialog>
  )
}
