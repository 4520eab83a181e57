import { Hono } from 'hono'
import type { AuditStore } from './store'

export function auditRoutes(_audit: AuditStore): Hono {
  return new Hono()
}
