import { Folder, History, House, type LucideIcon } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useState } from 'react'
import { useConversations, useHost } from '../../chat/lists'
import { useFolders } from '../../chat/project'
import { useChatView } from '../../chat/view'
import type { BackendInfo } from '../../engine/api/contract'
import { folderName } from '../format'
import { Modal } from '../modal'
import { PickField } from '../pick-field'
import { type Pick, PickList, usePicking } from '../pick-list'
import { useFocus } from '../use-focus'

const MOST_RECENT = 8

/** Recent folders are those of this backend's conversations. Only a folder of this machine can be completed. */
export function FolderPicker({ backend, onClose }: { backend: BackendInfo; onClose: () => void }): ReactElement {
  const { drafts } = useChatView()
  const { focusComposer } = useFocus()
  const [text, setText] = useState('')
  const typed = text.trim()
  const completes = Boolean(useHost()?.seesFolders && backend.isLocal)
  const { data = [], isPlaceholderData } = useFolders(backend.id, typed, completes)
  const used = useConversations().flatMap((it) => (it.backend === backend.id && it.cwd) || [])
  const recent = [...new Set(used)]
    .filter((path) => path.toLowerCase().includes(typed.toLowerCase()))
    .slice(0, MOST_RECENT)
  // The completions of an earlier text must not be what Enter picks.
  const found = isPlaceholderData ? [] : data.filter((path) => !recent.includes(path))

  function pickOf(cwd: string, Icon: LucideIcon, name = folderName(cwd), detail = cwd): Pick {
    return {
      key: cwd,
      content: (
        <>
          <Icon className="text-soft" />
          <span className="max-w-[60%] shrink-0 truncate">{name}</span>{' '}
          <span className="truncate text-xs text-soft">{detail}</span>
        </>
      ),
      choose() {
        drafts.setState({ cwd })
        onClose()
        focusComposer()
      },
    }
  }
  const matches = [...recent.map((path) => pickOf(path, History)), ...found.map((path) => pickOf(path, Folder))]
  const exact = matches.find(({ key }) => key === typed)
  const others = matches.filter((pick) => pick !== exact)
  const own =
    exact ?? (typed ? pickOf(typed, Folder, 'Use') : pickOf('', House, 'Default', 'where the agent was started'))
  // A path on another machine, or one that ends with a slash, is meant as it stands.
  const picks = exact || !typed || !completes || /[/\\]$|^[.~]+$/.test(typed) ? [own, ...others] : [...others, own]
  const { active, field, onKeyDown } = usePicking('folders', picks, typed)

  function completeOrPick(event: KeyboardEvent): void {
    const target = picks[active] === own && !exact ? others[0] : picks[active]
    if (event.key !== 'Tab' || event.shiftKey || !completes || !typed || !target) return void onKeyDown(event)
    event.preventDefault()
    setText(`${target.key}/`)
  }

  return (
    <Modal label="Choose a folder" onClose={onClose} className="dialog-top text-sm">
      <PickField
        field={field}
        hasPicks
        Icon={Folder}
        aria-label="Working directory"
        placeholder={completes ? 'Type a path. Tab completes it.' : 'A folder on the agent’s machine'}
        spellCheck={false}
        autoCapitalize="off"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={completeOrPick}
        onClose={onClose}
      />
      <PickList id="folders" label="Folders" picks={picks} active={active} className="max-h-[min(22rem,55dvh)]" />
    </Modal>
  )
}
