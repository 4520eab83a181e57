import { expect, test } from 'vitest'
import { createIndexedAudit } from '../../src/page-host/indexed-audit'
import { record } from './records'

test('with no IndexedDB, the audit reads as empty and an append says why it failed', async () => {
  const audit = createIndexedAudit('audit')
  await expect(audit.append(record(1))).rejects.toThrow('this browser gives the page no storage')
  expect(await audit.has(['talk:1'])).toEqual(new Set())
})
