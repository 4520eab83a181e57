import { type ReactElement, useEffect, useState } from 'react'
import { formatCount } from '../../ui/format'
import { Notice } from '../../ui/notice'
import { ScrollBox } from '../../ui/scroll-box'
import { Player } from '../player/player'
import { Stage } from '../stage'
import { StageHeader } from '../stage-header'
import { PLAIN_VIEW } from '../view'
import { FilePicker, FileWelcome } from './file-welcome'
import { type Replay, readReplay } from './read-replay'

/** Recordings of a scripted model, and stored sessions, have too little time in them to watch. */
const LEAST_PLAYING_MS = 6000

type Reading = { files: readonly File[]; percent: number; replay?: Replay; player?: Player }

function Faults({ replay: { faults, faultCount } }: { replay: Replay }): ReactElement {
  return (
    <div role="alert" className="grid gap-1.5">
      {faults.map((fault, index) => (
        <Notice key={index} level="error" text={fault} />
      ))}
      {faultCount > faults.length && (
        <Notice level="error" text={`${formatCount(faultCount - faults.length, 'more line')} cannot be read.`} />
      )}
    </div>
  )
}

type Props = { files: readonly File[]; onFiles: (files: File[]) => void; onMenu: () => void }

export function ReplayPage({ files, onFiles, onMenu }: Props): ReactElement {
  const [reading, setReading] = useState<Reading>()
  const [view, setView] = useState(PLAIN_VIEW)

  useEffect(() => {
    if (files.length === 0) return
    const aborter = new AbortController()
    let player: Player | undefined
    let percent = 0
    function onProgress(share: number): void {
      if (aborter.signal.aborted || Math.floor(share * 100) === percent) return
      percent = Math.floor(share * 100)
      setReading({ files, percent })
    }
    void readReplay(files, aborter.signal, onProgress).then((replay) => {
      if (aborter.signal.aborted) return
      const { length } = replay.tape.events
      player =
        length > 0 ? new Player(replay.tape, { leastGapMs: Math.min(150, LEAST_PLAYING_MS / length) }) : undefined
      player?.seek(length)
      setReading({ files, percent: 100, replay, player })
    })
    return () => {
      aborter.abort()
      player?.pause()
    }
  }, [files])

  const { percent = 0, replay, player } = reading?.files === files ? reading : {}
  const title = files.map(({ name }) => name).join(', ')
  if (replay && player) {
    return (
      <Stage
        title={title}
        player={player}
        context={replay.context}
        view={view}
        onView={(change) => setView({ ...view, ...change })}
        onMenu={onMenu}
      >
        <ScrollBox
          label="About the file"
          className="grid max-h-[20dvh] shrink-0 gap-2 border-b border-line px-4 py-2 text-small text-soft md:px-5"
        >
          <div className="flex items-center justify-between gap-3">
            Read-only. The file stays in your browser.
            <FilePicker label="Open another" onFiles={onFiles} />
          </div>
          {replay.faultCount > 0 && <Faults replay={replay} />}
        </ScrollBox>
      </Stage>
    )
  }

  return (
    <main className="@container flex min-w-0 grow flex-col">
      <StageHeader title="Replay a file" onMenu={onMenu} />
      <div className="flex min-h-0 grow overflow-y-auto">
        <div className="column my-auto grid grid-cols-1 gap-5 py-8">
          {files.length > 0 && !replay ? (
            <div className="grid grid-cols-1 gap-3">
              <p className="truncate">Reading {title}</p>
              <progress aria-label="Reading" max={100} value={percent} className="w-full accent-accent" />
              <button type="button" className="button justify-self-start" onClick={() => onFiles([])}>
                Cancel
              </button>
            </div>
          ) : (
            <FileWelcome onFiles={onFiles} />
          )}
          {replay &&
            (replay.faultCount > 0 ? (
              <Faults replay={replay} />
            ) : (
              <Notice alert level="info" text={`${title} holds no exchange.`} />
            ))}
        </div>
      </div>
    </main>
  )
}
