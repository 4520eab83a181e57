import { MessageSquarePlus, Trash2 } from 'lucide-react'
import {
  Fragment,
  type KeyboardEvent,
  memo,
  type ReactElement,
  type ReactNode,
  useId,
  useMemo,
  useRef,
  useState,
} from 'react'
import { MessageBox } from '../composer/message-box'
import { formatCount } from '../format'
import { IconButton } from '../icon-button'
import type { ColouredLine } from '../markdown/highlight/messages'
import { escapeControlChars } from '../tools/escape-control-chars'
import { type Comments, isAt } from './comments'
import { invisibleChange, type Row, stretchesOf } from './diff-rows'
import { useColours } from './use-colours'

const ROWS_AT_ONCE = 1000
const LOOKS = { '+': 'bg-add', '-': 'bg-del', ' ': '' }
const FOLD =
  'w-full bg-side px-3 py-1 text-start font-sans text-xs text-soft -outline-offset-2 hover:text-ink pointer-coarse:py-2.5'

const keyOf = ({ sign, line }: Row): string => `${sign === '-' ? 'removed line' : 'line'} ${line}`
const takeFocus = (box: HTMLElement | null): void => box?.focus()

function codeOf(text: string, colours?: ColouredLine): ReactNode {
  if (colours?.text !== `${text}\n`) return escapeControlChars(text)
  return colours.runs.map(({ from, tone }, at) => (
    <span key={at} className={tone && `md-${tone}`}>
      {escapeControlChars(text.slice(from, colours.runs[at + 1]?.from))}
    </span>
  ))
}

type LineProps = { row: Row; colours?: ColouredLine; isTabStop: boolean; onComment: (key: string) => void }

const Line = memo(function Line({ row, colours, isTabStop, onComment }: LineProps) {
  const { sign, text, line, oldLine } = row
  const id = useId()
  return (
    <div className={`group flex ${LOOKS[sign]}`}>
      <button
        type="button"
        data-line={keyOf(row)}
        aria-label={`Comment on ${keyOf(row)}`}
        aria-describedby={`${id}-sign ${id}`}
        tabIndex={isTabStop ? 0 : -1}
        onClick={() => onComment(keyOf(row))}
        className="flex min-h-6 shrink-0 items-start ps-1 pt-0.5 text-end text-soft -outline-offset-2 select-none hover:text-ink"
      >
        <MessageSquarePlus className="mt-0.75 size-3.5 text-accent opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 max-md:hidden" />
        <span className="w-9 max-md:hidden">{oldLine}</span>
        <span className={`w-9 ${sign === '-' ? 'md:invisible' : ''}`}>{line}</span>
        <span id={`${id}-sign`} className="w-6 text-center">
          {sign}
        </span>
      </button>
      <code id={id} className="min-w-0 py-0.5 pe-3 whitespace-pre-wrap wrap-anywhere">
        {codeOf(text, colours)}
      </code>
    </div>
  )
})

/** The lines are one tab stop, and the arrow keys move between them. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const lines = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-line]')]
  const at = lines.indexOf(event.target as HTMLElement)
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: lines.length - 1 }[event.key]
  if (at < 0 || to === undefined) return
  event.preventDefault()
  lines[to]?.focus()
}

type Props = { path: string; before: string; after: string; comments: Comments }

export function FileDiff({ path, before, after, comments }: Props): ReactElement {
  const stretches = useMemo(() => stretchesOf(before, after), [before, after])
  const [oldColours, newColours] = [useColours(path, before), useColours(path, after)]
  const [unfolded, setUnfolded] = useState<readonly number[]>([])
  const [limit, setLimit] = useState(ROWS_AT_ONCE)
  const [editing, setEditing] = useState<string>()
  const root = useRef<HTMLDivElement>(null)
  const own = comments.all.filter((it) => it.path === path)
  const placeOf = ({ line, sign, text }: Row): Parameters<typeof isAt>[1] => ({
    path,
    line,
    isOld: sign === '-',
    code: text,
  })
  const commentOn = (row: Row): string | undefined => own.find((it) => isAt(it, placeOf(row)))?.text

  const items = stretches.flatMap(({ rows, isFolded }, index): (Row | { fold: number; size: number })[] =>
    isFolded && !unfolded.includes(index) && !rows.some(commentOn) ? [{ fold: index, size: rows.length }] : rows,
  )
  const tabStop = items.slice(0, limit).find((item) => 'sign' in item && item.sign !== ' ')
  const note = invisibleChange(before, after)

  function leave(row: Row): void {
    setEditing(undefined)
    root.current?.querySelector<HTMLElement>(`[data-line="${keyOf(row)}"]`)?.focus()
  }
  const commentBox = (row: Row): ReactElement => (
    <div className="m-2 flex max-w-2xl items-start rounded-xl border border-line bg-card pe-1.5 font-sans shadow-xs focus-within:border-soft md:ms-28">
      <div className="min-w-0 grow pb-1.5">
        <MessageBox
          boxRef={editing === keyOf(row) ? takeFocus : undefined}
          aria-label={`Your comment on ${keyOf(row)}`}
          placeholder="What should change here?"
          value={commentOn(row) ?? ''}
          onFocus={() => setEditing(keyOf(row))}
          onChange={({ target }) => comments.write(placeOf(row), target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Escape' || event.nativeEvent.isComposing) return
            // By default, Escape would close the whole review.
            event.preventDefault()
            leave(row)
          }}
        />
      </div>
      <IconButton
        label="Remove this comment"
        Icon={Trash2}
        className="mt-2"
        onClick={() => {
          comments.write(placeOf(row), '')
          leave(row)
        }}
      />
    </div>
  )

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- it only moves the focus between its buttons
    <div
      ref={root}
      role="group"
      aria-label={`Changes to ${path}`}
      dir="ltr"
      onKeyDown={moveFocus}
      className="font-mono text-code [tab-size:4]"
    >
      {note && <p className="border-b border-line px-4 py-2 font-sans text-small text-soft">{note}</p>}
      {items.slice(0, limit).map((item) =>
        'fold' in item ? (
          <button key={item.fold} type="button" className={FOLD} onClick={() => setUnfolded([...unfolded, item.fold])}>
            Show {formatCount(item.size, 'unchanged line')}
          </button>
        ) : (
          <Fragment key={keyOf(item)}>
            <Line
              row={item}
              colours={(item.sign === '-' ? oldColours : newColours)[item.line - 1]}
              isTabStop={item === tabStop}
              onComment={setEditing}
            />
            {(editing === keyOf(item) || commentOn(item) !== undefined) && commentBox(item)}
          </Fragment>
        ),
      )}
      {items.length > limit && (
        <button type="button" className={FOLD} onClick={() => setLimit(limit + ROWS_AT_ONCE)}>
          Show more of the remaining {formatCount(items.length - limit, 'line')}
        </button>
      )}
    </div>
  )
}
