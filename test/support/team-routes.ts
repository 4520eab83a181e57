/** What another person gets from each route when they use the owner's ids. A list must hold nothing of the owner's. */
const ROUTES = {
  200: `GET /host | GET /backends | GET /backend | PUT /backend | GET /backend/agents | GET /backend/conversations
    GET /conversations | GET /search | GET /rules | GET /feed | GET /audit/insights | GET /audit/export.jsonl
    GET /audit/export.csv | GET /me | GET /me/tokens | GET /conversations/:id/share`,
  201: 'POST /conversations | POST /me/tokens',
  400: 'POST /imports',
  403: `GET /backend/logins | POST /backend/logins
    GET /team/audit/insights | GET /team/audit/export.jsonl | GET /team/audit/export.csv | GET /team/people
    DELETE /team/people/:email | PUT /team/retention`,
  404: `GET /backend/offer | PATCH /conversations/:id | DELETE /conversations/:id | GET /conversations/:id/entries
    GET /conversations/:id/log | GET /conversations/:id/files/:file | POST /conversations/:id/forks
    POST /conversations/:id/prompts | POST /conversations/:id/steers | POST /conversations/:id/queue
    PATCH /conversations/:id/queue/:key | POST /conversations/:id/queue/:key/steer | DELETE /conversations/:id/queue/:key?
    POST /conversations/:id/asks/:ask | GET /conversations/:id/asks/:ask/rules | POST /conversations/:id/stop
    DELETE /conversations/:id/hooks/:hook? | POST /conversations/:id/restore | DELETE /rules
    PUT /conversations/:id/share | DELETE /conversations/:id/share | GET /shared/:share | GET /shared/:share/files/:file
    DELETE /me/tokens/:token | GET /project | GET /project/folders | GET /project/files
    GET /conversations/:id/changes | GET /conversations/:id/changes/file | POST /conversations/:id/reverts`,
  409: 'POST /me/sign-out | DELETE /backend',
}
export const EXPECTED = Object.entries(ROUTES).flatMap(([status, text]) =>
  text.split(/\s*[|\n]\s*/).map((route) => [route, Number(status)]),
)
