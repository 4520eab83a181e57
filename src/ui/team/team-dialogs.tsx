import { type ReactNode, useState } from 'react'
import { useCommand } from '../commands/registry'
import { AccountDialog } from './account-dialog'
import { ShareDialog } from './share-dialog'

export function TeamDialogs({ openId }: { openId?: string }): ReactNode {
  const [open, setOpen] = useState<'account' | 'share'>()
  const close = (): void => setOpen(undefined)
  useCommand('account', () => setOpen('account'))
  useCommand('share', openId !== undefined && (() => setOpen('share')))
  if (open === 'account') return <AccountDialog onClose={close} />
  return open === 'share' && openId !== undefined && <ShareDialog id={openId} onClose={close} />
}
