import { colour, release } from './colour'
import type { Request } from './messages'

// Answers are matched to requests by their order, which loading a grammar must not disturb.
let queue = Promise.resolve()

self.addEventListener('message', ({ data }: MessageEvent<Request>) => {
  queue = queue.then(async () => ('release' in data ? release(data.release) : self.postMessage(await colour(data))))
})
