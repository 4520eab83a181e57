import { type ReactElement, useState } from 'react'
import { chime } from './attention/chime'
import { Dialog } from './dialog'
import { Notice } from './notice'
import { type Preferences, usePreferences } from './preferences'
import { Select } from './select/select'

const ROW = 'flex min-h-8 items-center justify-between gap-4'

type ChoiceProps<Name extends 'theme' | 'activity' | 'enter' | 'groups'> = {
  name: Name
  label: string
  options: Record<Preferences[Name], string>
}

function Choice<Name extends 'theme' | 'activity' | 'enter' | 'groups'>({
  name,
  label,
  options,
}: ChoiceProps<Name>): ReactElement {
  const value = usePreferences((it) => it[name])
  return (
    <div className={ROW}>
      {label}
      <Select
        label={label}
        value={value}
        options={Object.entries<string>(options).map(([id, text]) => ({ id, name: text }))}
        onChange={(chosen) => usePreferences.setState({ [name]: chosen })}
        className="field w-52 max-w-[60%]"
      />
    </div>
  )
}

type SwitchProps = { name: 'singleKeys' | 'notices' | 'sound'; label: string; onTurnedOn?: () => void }

function Switch({ name, label, onTurnedOn }: SwitchProps): ReactElement {
  const on = usePreferences((it) => it[name])
  function toggle(): void {
    usePreferences.setState({ [name]: !on })
    if (!on) onTurnedOn?.()
  }
  return (
    <label className={ROW}>
      {label}
      <input type="checkbox" checked={on} onChange={toggle} className="size-4.5 shrink-0 accent-accent" />
    </label>
  )
}

export function SettingsDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [refused, setRefused] = useState(false)
  async function askLeave(): Promise<void> {
    const granted = 'Notification' in window && (await Notification.requestPermission()) === 'granted'
    setRefused(!granted)
    usePreferences.setState({ notices: granted })
  }
  return (
    <Dialog title="Settings" onClose={onClose}>
      <div className="grid grid-cols-1 gap-2.5">
        <Choice name="theme" label="Theme" options={{ system: 'As the system', light: 'Light', dark: 'Dark' }} />
        <Choice
          name="activity"
          label="Activity"
          options={{ folded: 'One line', steps: 'Every step', details: 'Every step, opened' }}
        />
        <Choice
          name="enter"
          label="Enter"
          options={{ auto: 'By device', send: 'Sends', newline: 'Makes a new line' }}
        />
        <Choice name="groups" label="Group conversations" options={{ date: 'By date', project: 'By project' }} />
        <Switch name="singleKeys" label="Single-key shortcuts" />
        <Switch
          name="notices"
          label="Desktop notice when an agent is done or needs you"
          onTurnedOn={() => void askLeave()}
        />
        {refused && (
          <Notice
            alert
            level="warning"
            text="The browser does not allow notices from this page. Allow them in its site settings; they need HTTPS or this machine."
          />
        )}
        <Switch name="sound" label="Sound at the same moments" onTurnedOn={() => chime('done')} />
      </div>
    </Dialog>
  )
}
