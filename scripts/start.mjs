import { build, install, returnToCaller } from './prepare.mjs'

install()
build()
returnToCaller()
await import('../dist/launcher/upshot.js')
