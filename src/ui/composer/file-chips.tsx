import { FileText, Image, X } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useChatView } from '../../chat/view'
import { formatBytes, kindOf } from '../../transcript/attachments'
import { fromBase64 } from '../../transcript/base64'
import type { Attachment } from '../../transcript/events'
import { Dialog } from '../dialog'
import { download } from '../download'
import { Notice } from '../notice'
import { Output } from '../tools/output'
import { useBlob } from '../use-blob'

type ChipProps = { id: string; file: Attachment; onRemove?: (file: Attachment) => void }

function Chip({ id, file, onRemove }: ChipProps): ReactElement {
  const { capabilities } = useChatView()
  const [open, setOpen] = useState(false)
  const { name, mediaType, size } = file
  const kind = kindOf(mediaType)
  const stored = useBlob(id, file.id, capabilities.prompts && file.data === undefined && (open || kind === 'image'))
  const data = file.data ?? stored.data
  const picture = kind === 'image' && data ? `data:${mediaType};base64,${data}` : undefined
  const Icon = kind === 'image' ? Image : FileText
  return (
    <li className="flex max-w-60 min-w-0 items-center rounded-xl border border-line bg-card">
      <button
        type="button"
        disabled={!capabilities.prompts}
        onClick={() => setOpen(true)}
        className="flex min-w-0 items-center gap-2 rounded-xl p-1.5 pe-2.5 text-start"
      >
        <span className="grid size-9 shrink-0 place-items-center overflow-hidden rounded-lg bg-shade text-soft">
          {picture ? <img src={picture} alt="" className="size-9 object-cover" /> : <Icon />}
        </span>
        <span className="min-w-0 text-xs">
          <bdi className="block truncate font-medium text-ink">{name}</bdi>
          <span className="text-soft">{formatBytes(size)}</span>
        </span>
      </button>
      {onRemove && (
        <button
          type="button"
          aria-label={`Remove ${name}`}
          title="Remove"
          className="icon-button -ms-1 me-1"
          onClick={() => onRemove(file)}
        >
          <X />
        </button>
      )}
      {open && (
        <Dialog title={name} onClose={() => setOpen(false)}>
          {stored.error && <Notice alert level="error" text={stored.error} />}
          {picture && <img src={picture} alt={name} className="mx-auto max-h-[60dvh] rounded-lg" />}
          {kind === 'text' && data && (
            <div className="panel">
              <Output label={name} text={new TextDecoder().decode(fromBase64(data))} />
            </div>
          )}
          <button
            type="button"
            disabled={!data}
            className="button justify-self-end"
            onClick={() => download(name, [fromBase64(data ?? '')])}
          >
            Download
          </button>
        </Dialog>
      )}
    </li>
  )
}

export function FileChips({
  files,
  className,
  ...rest
}: Omit<ChipProps, 'file'> & { files: readonly Attachment[]; className: string }): ReactElement {
  return (
    <ul aria-label="Attachments" className={`flex flex-wrap gap-2 ${className}`}>
      {files.map((file) => (
        <Chip key={file.id} file={file} {...rest} />
      ))}
    </ul>
  )
}
