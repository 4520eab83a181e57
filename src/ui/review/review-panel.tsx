import { MessageSquare, X } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { restoreDraft } from '../../chat/drafts'
import { useChangeSet, useRevert } from '../../chat/project'
import { useChatView, useTranscript } from '../../chat/view'
import type { ChangedFile } from '../../engine/api/project-contract'
import { lastItem, toArray } from '../../transcript/list'
import type { Sender } from '../composer/use-sender'
import { firstWords, formatCount } from '../format'
import { Modal } from '../modal'
import { Notice } from '../notice'
import { caveatsOf } from '../project/caveats'
import { FileLabel } from '../project/file-label'
import type { ReviewTarget } from '../project/review-context'
import { Select } from '../select/select'
import { promptOf, useComments } from './comments'
import { FileView } from './file-view'
import { RevertDialog } from './revert-dialog'

const FILES_AT_ONCE = 200

type ListProps = {
  files: readonly ChangedFile[]
  shown: ChangedFile
  commented: string[]
  onShow: (path: string) => void
}

function FileList({ files, shown, commented, onShow }: ListProps): ReactElement {
  const [limit, setLimit] = useState(FILES_AT_ONCE)
  return (
    <nav
      aria-label="Files"
      className="shrink-0 overflow-y-auto border-line bg-side p-2 max-md:max-h-[24dvh] max-md:border-b md:w-72 md:border-e"
    >
      {files.slice(0, limit).map((file) => (
        <button
          key={file.path}
          type="button"
          title={file.path}
          aria-current={file === shown || undefined}
          className="side-item w-full"
          onClick={() => onShow(file.path)}
        >
          <FileLabel file={file} />
          {commented.includes(file.path) && (
            <MessageSquare aria-label="Has comments" className="size-3.5 text-accent" />
          )}
        </button>
      ))}
      {files.length > limit && (
        <button type="button" className="text-button m-2" onClick={() => setLimit(limit + FILES_AT_ONCE)}>
          Show more of the remaining {formatCount(files.length - limit, 'file')}
        </button>
      )}
    </nav>
  )
}

type Props = { id: string; sender: Sender; target: ReviewTarget; onClose: () => void }

export function ReviewPanel({ id, sender, target, onClose }: Props): ReactElement {
  const { drafts } = useChatView()
  const [{ exchange, path }, setTarget] = useState(target)
  const [toRevert, setToRevert] = useState<readonly ChangedFile[]>()
  const transcript = useTranscript(id)
  const ended = transcript ? toArray(transcript).filter((it) => it?.end) : []
  const version = exchange === undefined ? ended.length : undefined
  const { data, error } = useChangeSet(id, exchange, version)
  const undo = useRevert(id)
  const comments = useComments(id)
  const written = comments.all.filter(({ text }) => text.trim())
  const files = data?.files ?? []
  const shown = files.find((file) => file.path === path) ?? files[0]
  const caveats = data ? caveatsOf(data).join(' ') : ''
  const spans = [
    { id: '', name: 'Whole conversation' },
    ...ended.reverse().map(({ index, prompt }) => ({
      id: String(index + 1),
      name: `Exchange ${index + 1}`,
      description: firstWords(prompt?.text ?? '').slice(0, 80),
    })),
  ]

  /** The prompt goes through the message box, so that it is still there if sending fails. */
  function send(): void {
    const text = promptOf(written)
    restoreDraft(drafts, id, text)
    comments.clear()
    sender.send(text, { way: transcript && !lastItem(transcript)?.end ? 'queue' : 'prompts' })
    onClose()
  }

  /** One button both reverts and undoes, so that it keeps the focus. */
  function revertButton(among: readonly ChangedFile[], name: string): ReactElement | undefined {
    const paths = among.flatMap((file) => (file.isReverted ? file.path : []))
    const left = among.filter(({ isReverted }) => !isReverted)
    const reverts = left.some(({ unsaved }) => !unsaved)
    if (exchange === undefined || (!reverts && paths.length === 0)) return undefined
    function onClick(): void {
      undo.reset()
      if (reverts) setToRevert(left)
      else if (exchange !== undefined) undo.mutate({ exchange, paths, undo: true })
    }
    return (
      <button type="button" className="button" onClick={onClick}>
        {reverts ? `Revert ${name}` : name === 'file' ? 'Undo revert' : 'Undo all reverts'}
      </button>
    )
  }

  return (
    <>
      <Modal
        label="Review changes"
        onClose={onClose}
        className="m-auto h-dvh max-h-none w-full max-w-none flex-col overflow-hidden open:flex md:h-[calc(100dvh-3rem)] md:w-[min(84rem,100%-3rem)] md:rounded-2xl md:border"
      >
        <div className="flex min-h-13 shrink-0 items-center gap-2 border-b border-line ps-4 pe-2.5">
          <h2 className="me-2 text-base font-semibold max-sm:sr-only">Changes</h2>
          <Select
            label="Changes of"
            value={String(exchange ?? '')}
            options={spans}
            onChange={(span) => {
              undo.reset()
              setTarget({ exchange: Number(span) || undefined, path })
            }}
            className="field me-auto w-auto text-small"
          />
          {revertButton(files, 'exchange')}
          <button type="button" aria-label="Close" className="icon-button" onClick={onClose}>
            <X />
          </button>
        </div>
        <div className="grid shrink-0 gap-2 border-b border-line px-4 py-2 empty:hidden">
          {caveats && <Notice level="info" text={caveats} />}
          {(error ?? undo.error) && <Notice alert level="error" text={(error ?? undo.error)?.message ?? ''} />}
        </div>
        <div className="flex min-h-0 grow max-md:flex-col">
          {shown ? (
            <>
              <FileList
                files={files}
                shown={shown}
                commented={written.map((it) => it.path)}
                onShow={(next) => setTarget({ exchange, path: next })}
              />
              <FileView key={`${exchange}:${shown.path}`} {...{ id, exchange, version, comments }} file={shown}>
                {revertButton([shown], 'file')}
              </FileView>
            </>
          ) : (
            data && (
              <p className="m-auto p-6 text-soft">
                {data.files ? 'No file has changed.' : 'Upshot has no snapshots of this.'}
              </p>
            )
          )}
        </div>
        <div className="flex min-h-13 shrink-0 items-center gap-2 border-t border-line px-4 py-2 text-small text-soft">
          <p className="grow">
            {written.length === 0 &&
              `Choose a line’s number to comment on it.${exchange === undefined ? ' To revert, choose an exchange above.' : ''}`}
          </p>
          {written.length > 0 && (
            <button type="button" className="button button-main" onClick={send}>
              Send {formatCount(written.length, 'comment')}
            </button>
          )}
        </div>
      </Modal>
      {toRevert && exchange !== undefined && (
        <RevertDialog
          id={id}
          exchange={exchange}
          files={toRevert}
          warning={data && caveatsOf({ ...data, files: [] }).join(' ')}
          onClose={() => setToRevert(undefined)}
        />
      )}
    </>
  )
}
