import { colour, release } from './colour'
import type { LoadGrammar, Request } from './messages'

// Answers are matched to requests by their order, which loading a grammar must not disturb.
let queue = Promise.resolve()

/** Answers one request, inside a worker. */
export function serve(request: Request, loadGrammar: LoadGrammar): void {
  queue = queue.then(async () =>
    'release' in request ? release(request.release) : self.postMessage(await colour(request, loadGrammar)),
  )
}
