import { ArrowDown, ArrowUp, CornerLeftUp, Paperclip, Pencil, X } from 'lucide-react'
import { type ComponentProps, type ReactElement } from 'react'
import { useStore } from 'zustand'
import { useChange, useQueueChange } from '../../chat/actions'
import { useKept } from '../../chat/use-kept'
import { useChatState, useChatView, useLastExchange } from '../../chat/view'
import type { ConversationSummary } from '../../engine/api/contract'
import { firstWords, formatCount } from '../format'
import { IconButton } from '../icon-button'
import { Notice } from '../notice'
import { dropSecondClick } from '../second-click'
import { useFocus, useFocusRescue } from '../use-focus'
import { type QueueEdit, queueEditKey } from './queue-edits'
import { TextEditor } from './text-editor'

type Item = NonNullable<ConversationSummary['queue']>[number]
type RowProps = {
  id: string
  item: Item
  index: number
  count: number
  steers: boolean
  change: ReturnType<typeof useQueueChange>
}

/** If the message is sent during an edit, the focus follows the edited text to the composer. */
function Item(props: ComponentProps<'li'>): ReactElement {
  const ref = useFocusRescue<HTMLLIElement>('textarea')
  return <li ref={ref} {...props} />
}

function Row({ id, item: { key, text, files }, index, count, steers, change }: RowProps): ReactElement {
  const { focusComposer } = useFocus()
  const [edit, setEdit] = useKept<QueueEdit>(queueEditKey(id, key))
  const edited = edit?.text
  const setEdited = (next: string): void => setEdit({ text: next, isChanged: next !== text })

  function startEditing(): void {
    change.mutate({ method: 'PATCH', key, body: { editing: true } })
    setEdited(text)
  }
  function leave(): void {
    setEdit(undefined)
    focusComposer()
  }
  function cancel(): void {
    change.mutate({ method: 'PATCH', key, body: { editing: false } })
    leave()
  }
  if (edited !== undefined) {
    function save(): void {
      // The row can be gone before the response comes, and must not then put the saved words in the draft.
      setEdit({ text: edited ?? '', isChanged: false })
      change.mutateAsync({ method: 'PATCH', key, body: { text: edited } }).then(leave, () => setEdited(edited ?? ''))
    }
    return (
      <Item key="editor" className="py-1">
        <TextEditor
          label="Queued message"
          action="Save"
          text={edited}
          onChange={setEdited}
          onDone={save}
          onCancel={cancel}
        />
      </Item>
    )
  }

  const move = (position: number): (() => void) | false =>
    position >= 0 && position < count && (() => change.mutate({ method: 'PATCH', key, body: { position } }))
  const take = (method: 'POST' | 'DELETE') => () => change.mutate({ method, key }, { onSuccess: focusComposer })
  return (
    <Item className="flex items-center">
      <span className="w-5 shrink-0 text-xs text-soft tabular-nums">{index + 1}</span>
      {files && <Paperclip role="img" aria-label={formatCount(files.length, 'file')} className="me-1.5 text-soft" />}
      <bdi title={text.slice(0, 500)} className="mr-auto truncate">
        {firstWords(text)}
      </bdi>
      {steers && !files && <IconButton label="Steer with it now" Icon={CornerLeftUp} onClick={take('POST')} />}
      {count > 1 && <IconButton label="Move up" Icon={ArrowUp} onClick={move(index - 1)} />}
      {count > 1 && (
        <IconButton label="Move down" Icon={ArrowDown} className="@max-md:hidden" onClick={move(index + 1)} />
      )}
      <IconButton label="Edit" Icon={Pencil} onClick={startEditing} />
      <IconButton label="Remove" Icon={X} onClick={take('DELETE')} />
    </Item>
  )
}

export function QueueList({ summary, canSteer }: { summary: ConversationSummary; canSteer: boolean }): ReactElement {
  const { focusComposer } = useFocus()
  const { id, queue = [], steering = [], paused } = summary
  const isRunning = useLastExchange(id, ({ end }) => !end)
  const status = useChatState((state) => state.running[id])
  const [change, resume] = [useQueueChange(id), useChange(id)]
  const error = change.error ?? resume.error
  const { drafts } = useChatView()
  const isEditedHere = useStore(drafts, ({ texts }) => queue.some(({ key }) => queueEditKey(id, key) in texts))
  // An edit that another browser began leaves its mark on the message. Resume clears the mark.
  const isEditedElsewhere = !isEditedHere && !change.isPending && queue.some(({ editing }) => editing)
  const needsResume = paused || isEditedElsewhere
  const section = useFocusRescue<HTMLElement>('textarea')
  function describeWait(): string {
    if (paused) return 'Paused'
    if (isEditedHere) return 'Waits for your edit'
    if (isEditedElsewhere) return 'Waits for an unfinished edit'
    return status === 'checking' ? 'Waits for the Stop hook' : 'Sent when the agent is done'
  }
  return (
    <section
      ref={section}
      aria-label="Queue"
      onClickCapture={dropSecondClick}
      className="max-h-[30dvh] min-h-10.5 shrink-1000 overflow-y-auto has-[textarea]:shrink-0 pointer-coarse:min-h-12.5 rounded-[14px] border border-line bg-side py-1.5 ps-3.5 pe-2 text-small [&:not(:has(ol))]:min-h-0"
    >
      {steering.map((text, index) => (
        <p key={index} className="flex min-h-7 items-center gap-2 pe-1.5">
          <CornerLeftUp className="text-accent" />
          <bdi className="mr-auto truncate">{firstWords(text)}</bdi>
          <span className="shrink-0 text-xs text-soft">
            {isRunning ? 'Read after this step' : 'Read with your next prompt'}
          </span>
        </p>
      ))}
      {queue.length > 0 && (
        <>
          <div className="flex min-h-7 items-center gap-3 pe-1.5 text-xs">
            <p role="status" className="grow text-soft">
              <span className="font-semibold">{queue.length} queued</span> ·{' '}
              <span className={needsResume ? 'font-semibold text-wait' : ''}>{describeWait()}</span>
            </p>
            <button
              type="button"
              hidden={isEditedHere}
              className="text-button"
              onClick={() => resume.mutate({ paused: !needsResume })}
            >
              {needsResume ? 'Resume' : 'Pause'}
            </button>
            <button
              type="button"
              className="text-button"
              onClick={() => change.mutate({ method: 'DELETE' }, { onSuccess: focusComposer })}
            >
              Empty
            </button>
          </div>
          <ol>
            {queue.map((item, index) => (
              <Row
                key={item.key}
                id={id}
                item={item}
                index={index}
                count={queue.length}
                change={change}
                steers={canSteer && (status === 'working' || status === 'waiting')}
              />
            ))}
          </ol>
        </>
      )}
      {error && <Notice alert level="error" text={error.message} />}
    </section>
  )
}
