import { loadGrammar } from './grammars'
import type { Request } from './messages'
import { serve } from './serve'

self.addEventListener('message', ({ data }: MessageEvent<Request>) => serve(data, loadGrammar))
